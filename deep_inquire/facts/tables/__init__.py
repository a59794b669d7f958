"""What each figure of a table means."""
