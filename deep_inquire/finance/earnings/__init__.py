"""Earnings releases: the guidance that they give, and the results that it is held against."""
