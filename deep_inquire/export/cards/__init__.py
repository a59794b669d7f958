"""What a figure or a citation opens. Start at `card.py`."""
