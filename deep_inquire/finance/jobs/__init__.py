"""The part of each job that needs the data providers.

A module named for its kind has `async def look_up(lookup, job, query) -> FigureReply`.
"""
