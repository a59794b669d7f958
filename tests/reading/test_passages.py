import pytest

from deep_inquire.facts.topics import other_wordings
from deep_inquire.processor.extract import extract
from deep_inquire.processor.passages import select_passages, split_passages
from deep_inquire.text.tokens import count_tokens
from tests.facts.filings import filing, titled
from tests.reading.files import read

NOTES = {
    "launch": "# Launch\nThe kettle ships in March. The supplier may be late, which is a concern.",
    "budget": "# Budget\nMarketing gets 40,000 euros. Capital is tight until the summer.",
    "film": "# Night Ferry\nNight Ferry is a 1977 film directed by Ines Varga.",
    "director": "# Ines Varga\nInes Varga grew up in Szeged, where she was born.",
    "actor": "# Tom Reed\nTom Reed, born in Leeds, is a film actor.",
    "zh": "# 年报\n公司去年的营业收入增长了百分之十。",
    "ja": "# 報告\n東京工場の生産台数は大きく増えました。",
}


def passages_of(notes):
    documents = (extract(text.encode(), url=f"{name}.md") for name, text in notes.items())
    return [passage for document in documents for passage in split_passages(document, "web")]


def found(question, notes=NOTES, **options):
    chosen = select_passages(question, passages_of(notes), token_budget=2000, **options)
    return [passage.url.removesuffix(".md") for passage in chosen]


@pytest.mark.parametrize(
    ("question", "source"),
    [
        ("When does the kettle ship?", "launch"),
        ("What are the main risks?", "launch"),
        ("营业收入增长了多少？", "zh"),
        ("東京工場の生産台数はどうですか", "ja"),
    ],
)
def test_the_passage_that_answers_comes_first(question, source):
    assert found(question)[0] == source


@pytest.mark.parametrize(
    "question",
    ["How do volcanoes form?", "What is the capital of Mongolia?", "火山如何形成？", "?"],
)
def test_a_question_that_the_sources_do_not_speak_to_gets_nothing(question):
    assert found(question) == []


@pytest.mark.parametrize(
    "question", ["Summarise these notes", "Key takeaways?", "总结一下这些文档"]
)
def test_a_broad_question_hears_from_every_source(question):
    assert set(found(question)) == set(NOTES)


def test_a_name_in_a_good_passage_leads_to_the_next():
    assert found("Which town is the director of Night Ferry from?")[:2] == ["film", "director"]


def test_copies_collapse_to_the_better_source_but_another_figure_stays():
    text = "The port handled {} ships in the year, more than ever before in its history."
    notes = {"a": text.format(900), "b": text.format(900), "c": text.format(950)}
    standing = {"a.md": 0.2, "b.md": 0.9, "c.md": 0.5}
    assert found("How many ships did the port handle?", notes, source_scores=standing) == ["b", "c"]


def test_a_long_table_repeats_its_unit_and_headings_and_the_budget_holds():
    rows = [f"| Port {n} | {n * 11} |" for n in range(400)]
    head = "Cargo (in millions)\n| Name | Tonnes |\n| --- | --- |\n"
    passages = passages_of({"a": head.replace("\n", "\n\n", 1) + "\n".join(rows)})
    assert len(passages) > 2
    assert [row for p in passages for row in p.text.removeprefix(head).split("\n")] == rows
    chosen = select_passages("Cargo of port 250", passages, token_budget=600)
    assert rows[250] in chosen[0].text
    assert sum(count_tokens(passage.text) for passage in chosen) <= 600


def test_a_topic_goes_to_the_section_that_sets_it_out():
    notes = {
        "k": "# Item 7. Analysis\nCompetitors cut their prices.\n"
        "# Item 1. Business\nIn our markets the competitors are Talmar and Brill."
    }
    best = select_passages("Who are the competitors?", passages_of(notes), token_budget=500)[0]
    assert best.heading == "Item 1. Business"


def test_a_ratio_is_known_by_its_parts():
    assert {"net income", "total assets"} <= set(other_wordings("What is the ROA?"))


def passages_of_filing(body):
    return list(split_passages(read("report.html", filing(body)), "document"))


def test_a_question_why_finds_the_explanation_before_the_tables_and_the_risks():
    rows = "| 2025 | 2024\nRevenue | $90 | $99\nGross margin | 40% | 44%\nRevenue growth | -9% | 2%"
    sections = {
        "Risks": "Revenue and gross margin could be down because of tariffs.",
        "Review": "Sales were soft. Gross margin decreased to 40%, due to deeper discounts.",
    }
    body = "".join(titled(f"Revenue and gross margin in {n}", rows) for n in ("Asia", "Europe"))
    body += "".join(f"<h2>{name}</h2><p>{text}</p>" for name, text in sections.items())

    question = "Why did Norvik's gross margin fall in 2025?"
    best, *_ = select_passages(question, passages_of_filing(body), token_budget=2000)

    assert "deeper discounts" in best.text


def test_a_filings_page_numbers_are_left_out_though_its_contents_repeat_them():
    contents = "".join(f"<p>Part {n}</p><p>{n % 3 + 20}</p>" for n in range(12))
    pages = "".join(f"<p>The firm goes on in its own way.</p><p>{n}</p>" for n in range(1, 11))

    text = "\n".join(passage.text for passage in passages_of_filing(contents + pages))

    assert {line for line in text.splitlines() if line.isdigit()} == {"20", "21", "22"}
