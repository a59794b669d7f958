"""Checks claims against evidence: by code first, then by a model for what code cannot settle."""
