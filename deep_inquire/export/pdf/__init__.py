"""A report as PDF, through Typst. All text goes in as string literals, so none of it is code."""
