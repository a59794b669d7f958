"""Questions about a whole table. They are computed where the rows are, and only the result travels.

`sheets` and `columns` read a table, `mentions`, `conditions` and `asking` make a rule from a
question, and `selecting` and `computing` apply it.
"""
