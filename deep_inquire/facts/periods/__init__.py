"""Periods: their names in text, fiscal calendars, and the ranges that questions ask about."""
