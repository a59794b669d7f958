"""A question read into the things that it asks for. Start at `reading.py`."""
