"""Takes the generator's place, and writes 10,000 chunks as fast as it can."""

from deep_inquire.flow.service import Service
from deep_inquire.flow.startup import run_node
from deep_inquire.types.outcome import Usage
from deep_inquire.types.writing import Brief, Chunk, ChunkMetadata, Written

COUNT = 10_000


async def write(brief):
    for piece in range(COUNT):
        last = piece == COUNT - 1
        ending = {"status": "complete", "usage": Usage()} if last else {}
        metadata = ChunkMetadata(stage="Completion", run_id=brief.run_id, **ending)
        text, end = f"第{piece}条 ", "yes" if last else None
        yield Written(
            chunk=Chunk(
                type="completion", content=text, metadata=metadata, id=f"9-{piece}", end=end
            )
        )


async def serve(agent, settings):
    service = Service(agent, "chunks", stream=write)
    service.accept("brief", Brief)
    service.accept_cancels("cancel")
    await agent.listen()


run_node("flood", serve)
