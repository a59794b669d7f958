"""What the model may do for the finance tools."""
