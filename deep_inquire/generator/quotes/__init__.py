"""Choosing what to quote, when no model writes."""
