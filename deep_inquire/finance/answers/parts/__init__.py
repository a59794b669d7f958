"""Figures for the parts of a company: its segments, products and regions."""
