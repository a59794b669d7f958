"""Evidence for the generator's tests, and a run as a reader gets it."""

import random
import re
from contextlib import aclosing
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal

from deep_inquire.blocks.markdown import markdown
from deep_inquire.generator.writer import Writer
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure, Period
from deep_inquire.types.runs import Report
from deep_inquire.types.writing import Branch, Brief, Written
from tests.rig import Reply, restate

CASH_FLOWS = """Consolidated Statement of Cash Flows
(In millions)
| | 2024 | 2023 |
| --- | --- | --- |
| Net income | 812 | 640 |
| Investing activities | | |
| Purchases of equipment | (233) | (198) |
| Sales of equipment | 12 | 9 |
| Dividends paid | (150) | (140) |"""

REVIEW = (
    "Harbor Tools was founded in 1962 and makes hand tools. Net sales rose 12% to $4.2 billion "
    "in 2024. The increase was due to higher prices in Europe. See the table below for details. "
    "The company employs 9,400 people."
)


def keyed(*passages):
    return tuple(replace(passage, key=f"E{n}") for n, passage in enumerate(passages, 1))


def annual_report(question, **options):
    filing = {"url": "file:///docs/harbor.pdf", "title": "Harbor Tools 10-K", "origin": "document"}
    passages = keyed(
        Passage(text=REVIEW, page=21, **filing), Passage(text=CASH_FLOWS, page=44, **filing)
    )
    return Brief(run_id="run-1", question=question, passages=passages, **options)


def web_research(themes=3, passages_each=8, sentences=9, **options):
    """As much evidence as a medium run gathers, with no two sentences alike."""
    rng = random.Random(7)
    topics = ["battery cost", "charging network", "grid demand", "raw material", "recycling"]
    places = ["Norway", "Chile", "Kenya", "Japan", "Canada", "Poland", "Vietnam", "Brazil", "Egypt"]
    actors = ["utilities", "fleet operators", "carmakers", "regulators", "miners", "city councils"]
    deeds = ["expanded", "reviewed", "postponed", "financed", "audited", "standardised", "merged"]
    things = ["contracts", "pilot sites", "tariffs", "supply deals", "permits", "depots", "grants"]

    def sentence(topic):
        who = f"In {rng.choice(places)}, {rng.choice(actors)} {rng.choice(deeds)}"
        what = f"{topic} {rng.choice(things)}"
        if rng.random() < 0.5:
            return f"{who} their {what}, and spending reached ${rng.randint(101, 989)} million."
        return f"{who} the {what} after talks with {rng.choice(actors)} in {rng.choice(places)}."

    passages = keyed(
        *(
            Passage(
                text=" ".join(sentence(topic) for _ in range(sentences)),
                url=f"https://site{n // 2}.example/{topic.replace(' ', '-')}",
                title=f"A survey of {topic} trends",
                tier=2 + n % 3,
            )
            for topic in topics[:themes]
            for n in range(passages_each)
        )
    )
    findings = tuple(
        Branch(
            question=f"What is changing in {topic}?",
            tool="search",
            asked=(f"{topic} news",),
            keys=tuple(p.key for p in passages[n * passages_each : (n + 1) * passages_each]),
        )
        for n, topic in enumerate(topics[:themes])
    )
    question = "How are battery cost, charging network and grid demand changing?"
    fields = {"question": question, "passages": passages, "findings": findings, **options}
    return Brief(run_id="run-1", today=date(2026, 3, 2), **fields)


def growth_figures(companies=("Apple", "Nvidia"), metrics=("revenue",), quarters=2):
    """Reported quarters, and the growth from each to the next. Later companies grow faster."""
    figures = []
    for rank, company in enumerate(companies, 1):
        for metric in metrics:
            reported = []
            for quarter in range(quarters + 1):
                end = date(2025, 3, 31) + timedelta(days=91 * quarter)
                reported.append(
                    Figure(
                        id=f"{company}-{metric}-{quarter}",
                        value=Decimal(1000 + 100 * rank * quarter) * 10**6,
                        unit="USD",
                        currency="USD",
                        entity=company,
                        metric=metric,
                        period=Period(
                            start=end - timedelta(days=90), end=end, label=f"Q{quarter + 1} FY2025"
                        ),
                        headline=False,
                        provider="sec",
                        url=f"https://www.sec.gov/Archives/{company}/{quarter}.htm",
                        form="10-Q",
                        filed=end + timedelta(days=30),
                    )
                )
            figures += reported
            figures += [_growth(*reported[n : n + 2]) for n in range(quarters)]
    return tuple(replace(figure, key=f"F{n}") for n, figure in enumerate(figures, 1))


def _growth(before, after):
    old, new = (int(figure.value) // 10**6 for figure in (before, after))
    return Figure(
        id=f"{after.id}-growth",
        value=(after.value / before.value - 1) * 100,
        unit="%",
        entity=after.entity,
        metric=f"{after.metric}_growth_qoq",
        metric_label=f"{after.metric.replace('_', ' ')} growth, quarter over quarter",
        period=after.period,
        origin="formula",
        formula=f"{new:,} / {old:,} − 1",
        latex=rf"\frac{{{new}}}{{{old}}} - 1",
        inputs=(after.id, before.id),
    )


@dataclass
class Run:
    brief: Brief
    steps: list[Written]

    @property
    def chunks(self):
        return [step.chunk for step in self.steps if step.chunk]

    @property
    def claims(self):
        return [claim for step in self.steps for claim in step.claims]

    @property
    def citations(self):
        return [citation for step in self.steps for citation in step.citations]

    @property
    def blocks(self):
        return [block for step in self.steps for block in step.blocks]

    @property
    def appendix(self):
        return markdown(block for block in self.blocks if block.part == "appendix")

    @property
    def ending(self):
        assert [chunk for chunk in self.chunks if chunk.end] == [self.steps[-1].chunk]
        return self.steps[-1].chunk.metadata

    @property
    def markdown(self):
        return self.stage("Completion")

    @property
    def everything(self):
        return "".join(chunk.content for chunk in self.chunks)

    def stage(self, name):
        return "".join(chunk.content for chunk in self.chunks if chunk.metadata.stage == name)

    def section(self, heading):
        whole = f"{self.markdown}\n{self.appendix}"
        return whole.split(f"## {heading}\n\n", 1)[1].split("\n## ")[0]

    @property
    def report(self):
        return Report(
            id=self.brief.run_id,
            question=self.brief.question,
            markdown=self.markdown,
            status=self.ending.status,
            evidence=self.brief.passages,
            figures=self.brief.figures,
            citations=tuple(self.citations),
            claims=tuple(self.claims),
            blocks=tuple(self.blocks),
        )


def reworded(chat):
    """A responder that never copies a sentence word for word, so that the judge has work to do."""
    return None if chat.title else Reply(re.sub(r"\bIn (?=[A-Z])", "In all of ", restate(chat)))


def model_settings(rig, **settings):
    env = rig.env()
    return Settings(
        llm_base_url=env["LLM_BASE_URL"],
        llm_api_key=env["LLM_API_KEY"],
        research_model=env.get("LLM_MODEL_NAME", ""),
        **settings,
    )


async def write(brief, rig=None, **settings):
    """The whole run, with what `brief` had already written."""
    chosen = model_settings(rig, **settings) if rig else Settings(**settings)
    async with aclosing(Writer(chosen)) as writer:
        return await write_with(writer, brief)


async def write_with(writer, brief):
    return Run(brief, [*brief.written, *[step async for step in writer.write(brief)]])
