"""The commands for an analyst's jobs."""
