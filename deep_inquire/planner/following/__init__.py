"""A follow-up: the earlier request as it changes it, and the evidence that it may use again."""
