"""Edits a saved workbook in its own XML.

A library that loads and saves a workbook drops what it does not know, such as stored values,
shapes and the formats of charts, and moves no reference when a row is inserted.
"""
