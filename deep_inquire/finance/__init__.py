"""Exact figures from filings and markets, and arithmetic by code."""
