"""The Python API. Each function is a view of the one research loop."""
