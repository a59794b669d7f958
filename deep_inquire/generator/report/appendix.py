"""The working behind a report, which is kept one step away from it."""

import re
from collections import Counter
from collections.abc import Sequence

from deep_inquire.blocks.building import bold, cite, code, items, paragraph, separated, shorten
from deep_inquire.blocks.naming import statement
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.types.blocks import Line
from deep_inquire.types.claims import Claim
from deep_inquire.types.writing import Branch

_LONGEST_TOOL_OUTPUT = 4000


def tool_results(material: Material) -> Prose:
    """Sandbox code with its result, and what outside tools returned, word for word."""
    shown = material.brief.table.passage if material.brief.table else ""
    return joined(
        *(
            (
                paragraph(bold(passage.title or material.say("tool")), " ", cite(passage.key)),
                code(shorten(re.sub(r"(?m)^```\w*$\n?", "", passage.text), _LONGEST_TOOL_OUTPUT)),
            )
            for passage in material.brief.passages
            if passage.origin == "tool" and passage.digest != shown
        )
    )


def agreement(material: Material, claims: Sequence[Claim]) -> Prose:
    agreed = {
        claim.text
        for claim in claims
        if claim.verdict == "supported" and len(material.sites_behind(claim.evidence)) > 1
    }
    confirmed = [figure for figure in material.headline_figures if figure.confirmed_by]
    count = len(agreed | {statement(figure) for figure in confirmed})
    return joined(paragraph(material.say("agreeing", count=count)) if count else None)


def confidence(material: Material, claims: Sequence[Claim]) -> Prose:
    say = material.say
    facts = [
        claim
        for claim in claims
        if claim.kind == "fact" or claim.verdict == "unsupported" or claim.judge_failure
    ]
    verdicts = Counter[str](claim.verdict for claim in facts)
    verdicts["labelled"] = len(claims) - len(facts)
    levels = Counter[str](claim.confidence for claim in claims)

    def counted(counts: Counter[str], *names: str) -> str:
        return ", ".join(say(name, count=counts[name]) for name in names if counts[name])

    summary = say(
        "verdicts",
        total=len(claims),
        verdicts=counted(
            verdicts, "supported", "corrected", "unsupported", "unchecked", "labelled"
        ),
        levels=counted(levels, "high", "medium", "low"),
    )
    return joined(paragraph(summary) if claims else None)


def gathered(material: Material) -> str:
    brief = material.brief
    sources = {item.url for item in material.evidence.values() if item.url}
    counts = {"sources": sources, "passage_count": brief.passages, "figures": brief.figures}
    return " · ".join(f"{material.say(name)}: {len(each)}" for name, each in counts.items() if each)


def method(material: Material) -> Prose:
    """The plan as it was run: each step, what it searched for and what it found."""
    findings: list[Branch] = []
    for finding in material.brief.findings:
        known = {key for earlier in findings for key in earlier.keys}
        # A second look through the same documents that found the same passages is not news.
        if finding.asked or not finding.follow_up or not known.issuperset(finding.keys):
            findings.append(finding)
    steps = items(_step(material, finding) for finding in findings)
    return joined(steps, paragraph(gathered(material))) if steps else Prose()


def _step(material: Material, finding: Branch) -> Line:
    say = material.say
    how = [say("follow_up")] * finding.follow_up + [finding.tool] * bool(finding.tool)
    queries = "; ".join(say("quote", text=shorten(query, 120)) for query in finding.asked)
    sites = sorted(material.sites_behind(finding.keys))
    found = say("found", count=len(finding.keys))
    parts = (
        f"({', '.join(how)})" if how else "",
        say("searched", queries=queries) if queries else "",
        f"{found} ({shorten(', '.join(sites), 160)})." if sites else f"{found}.",
    )
    return separated([bold(shorten(finding.question, 300)), *parts], " ")
