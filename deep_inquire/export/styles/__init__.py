"""Citation styles, and the formats of reference managers.

They are written here because the CSL styles, with matplotlib, would add over 100 MB.
"""
