import json
from pathlib import Path

import pytest

from tests.rig import FAST, Rig
from tests.rig.content import article
from tests.verify.evidence import NEWS, STATEMENT


def write_claims(*claims):
    rows = (
        {"id": n, "claim": claim, "source": f"{NEWS}\n\n{STATEMENT}"}
        for n, claim in enumerate(claims)
    )
    Path("claims.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return "claims.jsonl"


def outcomes(result):
    return [(row["verdict"], row["method"]) for row in map(json.loads, result.stdout.splitlines())]


def test_claims_are_checked_with_no_model(cli):
    path = write_claims(
        "Total net sales were $94.9 billion in 2024.",
        "Total net sales were $94.9 billion in 2023.",
        "Demand for cloud services outstrips capacity.",
        "Fabrikam earned $3.1 billion in 2024, and its founder fled the country.",
        "",
    )
    result = cli("check", "--claims", path, "--json")
    assert outcomes(result) == [
        ("supported", "figure"),
        ("unsupported", "figure"),
        ("supported", "wording"),
        ("unsupported", "wording"),
        ("unsupported", "wording"),
    ]
    rows = list(map(json.loads, result.stdout.splitlines()))
    assert [row["finding"] for row in rows] == ["confirmed", "contradicted", *["open"] * 3]
    assert set(rows[0]) == {
        "id",
        "verdict",
        "method",
        "reason",
        "finding",
        "place",
        "right",
        "outcome",
    }
    assert (rows[0]["right"], rows[1]["right"]) == (None, "$89,498 million")
    assert rows[1]["place"] == "row “Net sales > Total net sales”, column “2023”"
    assert result.returncode == 5


def test_with_a_model_the_judge_decides(cli, monkeypatch):
    path = write_claims("Demand for cloud services outstrips capacity.")
    with Rig() as rig:
        for name, value in rig.env().items():
            monkeypatch.setenv(name, value)
        result = cli("check", "--claims", path, "--json")
    assert (outcomes(result), result.returncode) == ([("supported", "judge")], 0)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "line 1 is not JSON"),
        ('\n{"id": 1, "claim": "x"}', 'line 2 needs a string as its "source"'),
    ],
)
def test_a_bad_line_is_named(cli, content, message):
    result = cli("check", "--claims", "-", input=content)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_report_is_checked_against_documents(cli):
    Path("results.md").write_text(f"# Results\n\n{NEWS}\n\n{STATEMENT}\n")
    Path("report.md").write_text(
        "# Notes\n\nContoso's revenue was $65.6 billion in 2024 [1]. It had 300 staff [1].\n\n"
        "| $ millions | 2024 |\n|---|---|\n| Net income | 14,736 |\n\n"
        "## Confidence\n\nStatements: 3 (3 supported).\n\n"
        "## Sources\n\n1. [Results](file:///elsewhere/results.md), p. 1 · document\n"
    )
    result = cli("check", "report.md", "--docs", "results.md", "--json")
    assert [verdict for verdict, _ in outcomes(result)] == ["supported", "unsupported", "supported"]


def test_a_report_is_checked_against_its_links_through_the_guard(cli, monkeypatch):
    with Rig() as rig:
        url = rig.page_url(3)
        monkeypatch.setenv("DEEP_INQUIRE_ALLOW_NETS", "127.0.0.0/8")
        sentence = article(3, FAST.page_words)[1].split(". ")[1]
        Path("report.md").write_text(
            f"{sentence} ([source]({url})).\n\nProfit was $987.6 billion.[^a]\n\n[^a]: {url}\n"
        )
        allowed = cli("check", "report.md", "--json")
        monkeypatch.delenv("DEEP_INQUIRE_ALLOW_NETS")
        monkeypatch.setenv("DEEP_INQUIRE_HOME", "fresh")
        refused = cli("check", "report.md", "--json")
    assert outcomes(allowed) == [("supported", "quotation"), ("unsupported", "figure")]
    assert outcomes(refused) == [("unsupported", "none")] * 2
    assert "Could not read" in refused.stderr
