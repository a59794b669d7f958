"""Citation styles, and BibTeX."""
