"""The formats of scholarly work, and what a paper says of itself."""
