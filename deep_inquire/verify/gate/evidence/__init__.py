"""A run's evidence, arranged for the check."""
