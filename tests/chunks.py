"""Reading a run's chunks, and holding them to their contract."""

import json


def parse(output):
    return [json.loads(line) for line in output.splitlines()]


def report(chunks):
    return "".join(chunk["content"] for chunk in chunks if chunk["type"] == "completion")


def ending(chunks):
    """The last chunk's metadata, once the chunks are seen to be one well-formed run."""
    assert [chunk.get("end") for chunk in chunks] == [None] * (len(chunks) - 1) + ["yes"]
    places = [tuple(map(int, chunk["id"].split("-"))) for chunk in chunks]
    assert places == sorted(set(places))
    assert len({chunk["metadata"]["run_id"] for chunk in chunks}) == 1
    metadata = chunks[-1]["metadata"]
    assert ("reason" in metadata) == (metadata["status"] != "complete")
    return metadata
