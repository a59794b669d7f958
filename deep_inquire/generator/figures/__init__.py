"""Exact figures, set out by code: as sentences, tables, charts and workings."""
