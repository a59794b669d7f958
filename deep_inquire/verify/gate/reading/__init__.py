"""What a sentence or a row claims, before any evidence is held against it."""
