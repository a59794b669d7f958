"""How code settles one figure of a claim."""
