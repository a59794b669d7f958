"""`note`, as a user runs it."""

import json
import re

import pytest
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

from deep_inquire import earnings_note
from tests.jobs.releases import SECOND, folder_of, release
from tests.server.conftest import SESSIONS, serve  # noqa: F401


def body(report):
    return report.markdown.partition("## Sources")[0]


def noted(tmp_path, estimates="", **options):
    path = tmp_path / "mine.csv"
    path.write_text(estimates, "utf-8")
    options = {
        "docs": [folder_of(tmp_path / "d")],
        "estimates": path if estimates else "",
    } | options
    return earnings_note("Norvik", no_web=True, **options)


def test_one_page_says_how_it_went_against_what_and_why(tmp_path):
    text = body(noted(tmp_path))
    assert text.startswith(
        "**Norvik, Q2 FY2025: revenue came in above its guidance, GAAP EPS below it, adjusted EPS "
        "within it; guidance for FY2025 was revised.**"
    )
    for part in (
        "| Revenue | $495 million | +17.9% | $480 to $490 million | above |",
        "| Rail | $95 million | -5.0% |",
        "| Adjusted EPS, FY2025 | $5.50 to $5.70 | $5.60 to $5.80 | lowered |",
        "“Rail revenue fell 5% because a strike closed the Duluth plant in May.” [",
        "Ida Berg, CEO: “Our backlog has never been larger",
        "Guided for Q3 FY2025: revenue $499.8 to $520.2 million",
    ):
        assert part in text
    assert len(text.replace("|", "").split()) < 500 and text.count("| --- |\n") == 3


def test_the_users_estimates_are_the_benchmark(cli, tmp_path):
    mine = tmp_path / "mine.csv"
    mine.write_text(
        "Ticker;Period;Revenue ($m);Adj. EPS\nNRVK;Q2 2025;500;1.25\nNRVK;Q3 2025;9;9\n"
    )
    docs = folder_of(tmp_path / "d")
    flags = ("--no-web", "--json", "-o", "n.md", "--in-process")
    done = cli("note", "Norvik", "--docs", docs, "--estimates", mine, *flags)
    assert done.returncode == 0, done.stderr
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert {row["label"]: row["against_estimate"] for row in rows if row["estimate"]} == {
        "revenue": -1,
        "adjusted EPS": 12,
    }


@pytest.mark.parametrize(
    ("estimates", "said"),
    [
        ("Metric,Q2 2025\nEPS,1.10\n", "GAAP EPS came in above your estimates"),
        (
            "Metric,Q2 2025\nRevenue,500\n",
            "Your estimate of revenue (500) is not in the result's unit",
        ),
        ("Metric,Q3 2025\nEPS,1.10\n", "Your file has no estimate for Norvik in Q2 FY2025"),
        ("Metric,Q2 2025\nEPS,1.10\nEPS,1.30\n", "several figures"),
    ],
)
def test_an_estimate_is_compared_only_where_it_is_surely_the_same_thing(tmp_path, estimates, said):
    assert said in body(noted(tmp_path, estimates))


def test_what_the_documents_lack_is_said_to_be_missing(tmp_path):
    text = body(noted(tmp_path, period="Q1 2025"))
    assert text.startswith(
        "**Norvik, Q1 FY2025: revenue, GAAP EPS and adjusted EPS came in above last year.**"
    )
    assert "The release before this one is not here" in text
    assert "No sentence was found in the release that explains a figure." in text
    bare = folder_of(tmp_path / "bare", a=release("It was a fine quarter."))
    text = body(noted(tmp_path, docs=[bare]))
    assert (
        text.startswith("No results for Q2 FY2025 could be read") and "no range of guidance" in text
    )


def test_parts_that_do_not_add_up_are_not_shown(tmp_path):
    docs = folder_of(tmp_path / "odd", a=SECOND.replace("<td>95</td>", "<td>75</td>"))
    text = body(noted(tmp_path, docs=[docs]))
    assert "## Segments" not in text and "parts that add up to it" in text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (
            {"period": "Q4 2025"},
            "No release here is on Q4 FY2025: they are on Q1 FY2025, Q2 FY2025",
        ),
        ({"period": "2024 to 2025"}, "one quarter"),
    ],
)
def test_what_cannot_be_done_names_its_cause(tmp_path, options, cause):
    report = noted(tmp_path, **options)
    assert report.status == "failed" and re.search(cause, report.reason)


def test_a_models_reasons_are_checked_and_the_figures_stay_codes(tmp_path, rig):
    def written(chat):
        key = re.search(r"\[(E\d+)\][^\[]*Marine revenue rose", chat.text)
        return key and (
            f"Marine revenue rose 25%, driven by higher prices for sonar [{key[1]}]. "
            f"Rail revenue fell 9% because of a strike [{key[1]}]."
        )

    rig.says[""] = written
    report = noted(tmp_path)
    assert "## Management's reasons\n\nMarine revenue rose 25%, driven by" in report.markdown
    assert not any("fell 9%" in c.text and c.verdict == "supported" for c in report.claims)
    assert report.usage.calls
    assert "| Revenue | $495 million | +17.9% |" in report.markdown


async def test_a_program_gets_a_note_over_http_and_guidance_over_mcp(tmp_path, no_model, serve):  # noqa: F811
    api = serve(serve_folders={"mine": folder_of(tmp_path / "d")})
    asked = {"company": "Norvik", "folders": ["mine"], "no_web": True}
    session = f"{SESSIONS}/{api.post('/api/jobs', json={'kind': 'note', **asked}).json()['id']}"
    assert "revenue came in above its guidance" in json.dumps(api.events(session))
    streams = streamable_http_client(f"{api.url}/mcp")
    async with streams as (read, write, _), ClientSession(read, write) as client:
        await client.initialize()
        rows = (await client.call_tool("guidance", asked)).structuredContent["rows"]
    assert (rows[0]["actual"], rows[0]["outcome"]) == (495_000_000, "above")
