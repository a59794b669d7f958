"""Formats of outside replies that more than one part reads."""
