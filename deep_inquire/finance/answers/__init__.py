"""Answers from what documents and pages print. Start at `answering.py`."""
