"""The research loop: analyse, execute, find the gaps, write. Start reading at `loop.py`."""
