"""The data that travels between the parts. It imports nothing else of ours.

Every type is a frozen dataclass of scalars, tuples and other such dataclasses, so that one
definition serves Python, JSON and Arrow. Fields are only ever added, each with a default,
because stored runs are read back through these classes.
"""
