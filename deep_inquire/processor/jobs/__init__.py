"""The part of each job that needs whole documents, and so is done where they are read.

A module named for its kind has `async def read(desk, job) -> Evidence`.
"""
