"""Figures, prices and filings of listed companies, from the providers."""
