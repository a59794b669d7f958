"""Files made from a report."""
