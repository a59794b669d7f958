"""What a run holds: its inputs, limits, evidence and log."""
