"""Takes the generator's place, and writes as many chunks as the question ends by asking for."""

from deep_inquire.flow.service import Service
from deep_inquire.flow.startup import run_node
from deep_inquire.types.outcome import Usage
from deep_inquire.types.writing import Brief, Chunk, ChunkMetadata, Written


async def write(brief):
    count = int(brief.question.split()[-1])
    for piece in range(count):
        last = piece == count - 1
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
