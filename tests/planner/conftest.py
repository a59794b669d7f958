from dataclasses import replace

import pytest


@pytest.fixture
def library(tmp_path):
    """Notes that take two hops to answer who heads the maker of the Kestrel."""
    notes = {
        "Kestrel": "The Kestrel drone is manufactured by Halvorsen Aerotech. It flies for an hour.",
        "Halvorsen Aerotech": "Halvorsen Aerotech is led by its chief executive, Ingrid Solberg.",
        "Osprey": "The Osprey kayak is sold by Fjord Leisure, and seats two paddlers.",
        "Fjord Leisure": "Fjord Leisure opened its first shop in Bergen in 1998.",
    }
    (folder := tmp_path / "library").mkdir()
    for title, text in notes.items():
        (folder / f"{title}.md").write_text(f"# {title}\n\n{text}\n")
    return folder


@pytest.fixture
def terse(rig):
    """The rig with short pages and replies, for tests of the loop rather than of the text."""
    rig.profile = replace(rig.profile, page_words=80, text_tokens=40, piece_tokens=60)
    return rig
