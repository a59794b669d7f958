"""The search worker: from a question to queries, and from engines to hits."""
