"""Each job's fixed plan. A module named for its kind has `async def carry_out(work, job)`."""
