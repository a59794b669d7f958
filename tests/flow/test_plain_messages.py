"""What plain agents send, read without dora."""

import json
import re
from dataclasses import fields
from datetime import date
from functools import partial

import pyarrow as pa
import pytest

from deep_inquire.errors import DeepInquireError, UsageError
from deep_inquire.flow.nodes import finance, generator, loop, processor, search
from deep_inquire.flow.plain import shapes
from deep_inquire.flow.plain.envelopes import caller_of, plain_text
from deep_inquire.flow.plain.questions import read_question
from deep_inquire.flow.wiring import MESSAGES, Wiring
from deep_inquire.generator.supplied import write_supplied
from deep_inquire.generator.writer import Writer
from deep_inquire.settings import Settings
from deep_inquire.triggers.events import add_event
from deep_inquire.triggers.loop import open_loop
from deep_inquire.types.codec import to_plain
from deep_inquire.types.evidence import Evidence, Passage, Query
from deep_inquire.types.runs import Options
from deep_inquire.types.writing import Brief
from tests.environment import ROOT
from tests.flow.conftest import lossless, wiring

URL = "https://example.org/a"
LIST = [{"url": URL, "title": "A", "snippet": "It opened.", "date": "2025-03-01"}]
TAVILY = {
    "query": "When?",
    "answer": None,
    "results": [
        {
            "url": URL,
            "title": "A",
            "content": "It opened.",
            "published_date": "Sat, 01 Mar 2025 10:00:00 GMT",
        }
    ],
}
SERPER = {
    "searchParameters": {"q": "When?"},
    "organic": [{"link": URL, "title": "A", "snippet": "It opened.", "date": "Mar 1, 2025"}],
}


def asking(**more):
    return json.dumps({"user_query": "When?", "id": "q1", **more})


def readers():
    with_settings = (partial(node.read, Settings()) for node in (search, processor, finance))
    ours = (partial(read, run_id="run") for read in (*with_settings, generator.read))
    return [read_question, loop.read, *ours]


def test_every_option_of_research_can_be_sent():
    every = to_plain(Options(depth="deep", no_web=True, since=date(2024, 1, 1)))
    assert set(every) == {option.name for option in fields(Options)}
    question, options = read_question(asking(**every))
    assert (question, options.depth, options.no_web) == ("When?", "deep", True)
    assert options.since == date(2024, 1, 1)


@pytest.mark.parametrize("words", ["2024", '"Hamlet"', "{x | x > 0} is what set?", "[1] Why?"])
def test_words_that_resemble_json_are_a_question(words):
    assert read_question(words) == (words, Options())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (asking(no_wbe=True), "'no_wbe'"),
        (json.dumps(asking(no_wbe=True)), "'no_wbe'"),
        (asking(max_time="soon"), "max_time"),
        (asking(review=True), "`review`"),
        (asking(id=[1]), "`id`"),
        (asking(user_query=7), "`user_query` must be a string"),
        (asking(docs=["a.md"])[:-2], "not valid JSON"),
        (str({"user_query": "When?"}), "not valid JSON"),
        ('{user_query: "When?"}', "not valid JSON"),
        ('["When?", "Why?"]', "Expected"),
    ],
)
def test_every_node_refuses_a_bad_question_by_its_cause(text, cause):
    for read in readers():
        with pytest.raises(UsageError, match=re.escape(cause)):
            read(text)


def test_an_object_with_no_question_names_its_keys():
    with pytest.raises(UsageError, match="the keys are 'question', 'docs'"):
        read_question('{"question": "When?", "docs": []}')


def test_each_worker_keeps_to_its_options_and_names_the_others():
    query = search.read(Settings(), asking(block_sites="a.org", until="2020-01-01"), "run").query
    assert (query.filter.block, query.filter.until) == (("a.org",), date(2020, 1, 1))
    figures = finance.read(Settings(), asking(no_web=True, as_of="2020-01-01"), "run")
    assert (figures.providers, figures.as_of) == (False, date(2020, 1, 1))
    brief = generator.read(asking(articles=LIST, strict=True, max_tokens=900, words=300), "run")
    assert (brief.strict, brief.allowance.tokens, brief.passages[0].url) == (True, 900, URL)
    assert (brief.words, generator.read("When?", "run").words) == (300, Brief.words)
    for read in readers()[2:]:
        with pytest.raises(UsageError, match="`depth` needs the planner"):
            read(asking(depth="deep"))


def test_a_trigger_keeps_its_options_beside_the_same_question_without_them():
    with open_loop(Settings(), None, tell=print) as triggers:
        tasks = []
        for text in ("When?", asking(no_web=True)):
            event, options = loop.read(text)
            tasks.append(add_event(triggers.queue, event, "agent", 0.0, options))
    assert [task.options.no_web for task in tasks] == [False, True]


@pytest.mark.parametrize("results", [LIST, {"results": LIST}, TAVILY, SERPER])
def test_search_results_are_the_same_in_each_shape(results):
    found = processor.read(Settings(), asking(results=results), "run")
    [hit] = found.hits
    assert (found.query.question, hit.url, hit.snippet) == ("When?", URL, "It opened.")
    assert hit.published == date(2025, 3, 1)
    if results in (TAVILY, SERPER):
        assert processor.read(Settings(), json.dumps(results), "run").hits == found.hits
    else:
        with pytest.raises(UsageError, match="do not say what was asked"):
            processor.read(Settings(), json.dumps(results), "run")


@pytest.mark.parametrize(
    "reply", [None, {}, {"items": LIST}, {"organic": "x"}, [URL], [{"title": "A"}], {"error": "no"}]
)
def test_a_reply_of_another_shape_is_never_taken_for_an_empty_one(reply):
    evidence = partial(shapes.evidence_in, query=Query(question="When?"))
    for read in (
        shapes.hits_in,
        evidence,
        partial(shapes.figures_in, provider=""),
        shapes.report_in,
    ):
        with pytest.raises(DeepInquireError, match=r"^(Expected|no$)"):
            read(reply)
    assert shapes.hits_in([])[0] == evidence({"passages": []}).passages == ()


def test_one_workers_envelope_feeds_the_next_and_says_whose_it_is():
    found = processor.read(Settings(), asking(results=LIST), "run")
    evidence = Evidence(query=found.query, passages=(Passage(text="It opened.", url=URL),))
    whose = {"metadata": {"caller_id": 7, "question": "When?"}}
    envelopes = [
        pa.array([json.dumps({"node_results": json.dumps(to_plain(reply) | whose)})])
        for reply in (found, evidence)
    ]
    assert processor.read(Settings(), plain_text(envelopes[0]), "other") == found
    assert generator.read(plain_text(envelopes[1]), "other").passages[0].key == "E1"
    assert [caller_of(envelope) for envelope in envelopes] == [whose["metadata"]] * 2


def documented(agent):
    """The request and the reply in an agent's README."""
    text = (ROOT / "agents" / agent / "README.md").read_text()
    return [json.loads(block) for block in re.findall(r"```json\n(.*?)```", text, re.DOTALL)]


def test_the_readmes_show_the_shapes_that_are_sent_and_taken():
    found = processor.read(Settings(), asking(results=documented("serper-search")[0]), "run")
    request, reply = documented("article-processor")
    assert request.keys() == shapes.reading_request(found).keys()
    passages = shapes.evidence_in(reply, found.query).passages
    request, reply = documented("finance-tools")
    assert request.keys() == shapes.finance_request(finance.read(Settings(), "When?", "")).keys()
    figures = shapes.figures_in(reply, "mine").figures
    request, reply = documented("research-generator")
    sent = shapes.writing_request(Brief(question="When?", passages=passages, figures=figures))
    assert request.keys() == sent.keys() and "[E1]" in shapes.report_in(reply)
    assert all(request[name][0].keys() == sent[name][0].keys() for name in ("passages", "figures"))


async def test_our_generator_reports_a_plain_agents_figure():
    reply = shapes.figures_in(documented("finance-tools")[1], "mine")
    query = Query(question="What was Apple's revenue in fiscal 2024?")
    brief = generator.read(json.dumps(to_plain(Evidence(query=query, figures=reply.figures))), "")
    chunks = [step.chunk async for step in Writer(Settings()).write(brief) if step.chunk]
    assert "$391.04 billion" in "".join(c.content for c in chunks if c.type == "completion")


@pytest.mark.parametrize(
    ("text", "status", "kept"),
    [
        ("The bridge opened in 1932 [E1]. It cost $77 million [E1].", "complete", "1932"),
        ("It cost $77 million [E1].", "partial", ""),
    ],
)
async def test_strict_holds_for_a_report_that_another_agent_wrote(text, status, kept):
    async def supply():
        return text

    passage = Passage(key="E1", text="The bridge opened in 1932.", url=URL)
    brief = Brief(question="When did the bridge open?", passages=(passage,), strict=True)
    chunks = [s.chunk async for s in write_supplied(brief, Settings(), supply) if s.chunk]
    shown = "".join(chunk.content for chunk in chunks)
    assert (chunks[-1].metadata.status, kept in shown, "77" in shown) == (status, True, False)


@pytest.mark.parametrize(
    ("change", "is_ours"),
    [
        ({}, True),
        ({"path": r"C:\Users\Ann Lee\.venv\Scripts\finance-tools.exe"}, True),
        ({"path": "finance-tools.py"}, False),
        ({"path": "dynamic"}, False),
        ({"env": {MESSAGES: "plain"}}, False),
        ({"path": "wrapper.sh", "env": {MESSAGES: "numbered"}}, True),
    ],
)
def test_a_worker_is_known_by_its_program_also_behind_a_relay(change, is_ours):
    nodes = wiring("dataflow.yml")
    nodes["finance-tools"] |= change
    nodes["tap"] = {"id": "tap", "path": "tap.py", "inputs": {"x": "finance-tools/figures"}}
    inputs = nodes["research-planner"]["inputs"]
    for source in ("finance-tools/figures", "tap/x"):
        inputs["figures"] = lossless(source)
        seen = Wiring({"nodes": [*nodes.values()]}, inputs)
        assert seen.has_ours_behind("figures", "figures") == is_ours
