"""Checks of other people's text."""
