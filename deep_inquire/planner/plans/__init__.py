"""From a question to a plan, and the user's say in it."""
