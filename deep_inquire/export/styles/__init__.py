"""Citation styles, and the formats of reference managers."""
