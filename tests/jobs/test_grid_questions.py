"""Columns that ask in words."""

from pathlib import Path

import pytest

from deep_inquire import Settings, grid
from deep_inquire.store.runs import Store
from tests.jobs.grids import by_place
from tests.rig import Fault

WHO = "Who is the chief executive officer?"
ROWS = ["norvik.md", "talmar.md", "quiet.md"]
TEXTS = [
    "# Norvik\n\nNorvik builds sonar. Its chief executive officer is Ada Berg, who joined in 2019.",
    "# Talmar\n\nTalmar runs ferries. The chief executive officer of Talmar is Omar Haddad.",
    "# Quiet\n\nThe safety officer inspects each vessel in spring.",
]


@pytest.fixture(autouse=True)
def documents(home):
    for name, text in zip(ROWS, TEXTS, strict=True):
        Path(name).write_text(text)


def reply(chat):
    key, text = next(iter(chat.evidence.items()))
    if "Berg" in text:
        return {"found": True, "answer": "Ada Berg is Norvik's chief executive.", "keys": [key]}
    if "Haddad" in text:
        return {"found": True, "answer": "Lena Fischer manages Talmar's bakeries.", "keys": [key]}
    return {"found": False}


def test_the_models_answer_is_shown_only_if_its_passage_bears_it_out(rig):
    rig.says["CellAnswer"] = reply
    report = grid(ROWS, WHO, no_web=True)
    right, invented, absent = report.cells
    assert (right.text, right.kind) == ("Ada Berg is Norvik's chief executive.", "answer")
    assert right.source.endswith("norvik.md") and right.claim in report.claims
    assert "Ada Berg" in next(p.text for p in report.evidence if p.key in right.claim.evidence)
    assert "not borne out" in invented.missing and "Fischer" not in report.markdown
    assert absent.missing.startswith("not found")
    with Store(Settings()) as store:
        events = store.events(report.id)
    said = next(e for e in events if "call the model up to 6 times" in e.data.get("message", ""))
    assert said.seq < next(event.seq for event in events if event.kind == "USAGE")
    assert 3 < report.usage.calls <= 6

    added = grid([], "revenue", earlier=report.id)
    assert added.usage.calls == 0 and by_place(added)["norvik.md", WHO] == right
    assert "chief executive. [1]" in added.markdown


def test_a_model_that_fails_leaves_its_cells_unfinished(rig):
    rig.faults.add(Fault.LLM_BAD_KEY)
    report = grid(ROWS[:2], WHO, no_web=True)
    assert report.status == "partial"
    assert all(cell.unfinished and "the model did not" in cell.missing for cell in report.cells)


def test_with_no_model_a_quotation_is_labelled_as_one():
    report = grid(ROWS, WHO, no_web=True)
    first, second, absent = report.cells
    assert first.text == "Quotation: “Its chief executive officer is Ada Berg, who joined in 2019.”"
    assert (second.kind, second.value) == ("quotation", None) and "Haddad" in second.text
    assert absent.missing.startswith("not found")
    assert "0 of 3 cells are filled. 2 have only a quotation." in report.markdown


def test_a_company_is_not_answered_from_anothers_document():
    cells = by_place(grid(["Talmar", "Apple"], WHO, docs=ROWS[:2], no_web=True))
    assert "Haddad" in cells["Talmar", WHO].text
    assert cells["Apple", WHO].text is None
