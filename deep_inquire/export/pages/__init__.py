"""A report laid out for paper, which PDF and Word then only have to draw."""
