"""The sources of figures, behind one interface."""
