"""Runs and their logs, in SQLite."""
