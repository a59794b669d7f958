"""The three statements: read from each filing, joined, and checked. Start at `assembly.py`.

A statement is a list of rows at every step, so a workbook's rows join as a filing's do.
"""
