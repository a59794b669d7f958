"""Arithmetic on figures."""
