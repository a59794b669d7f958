"""What each figure of a sentence means."""
