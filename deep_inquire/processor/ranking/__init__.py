"""Which sources deserve reading and trust, and which are the same source."""
