"""The sections that code writes in every report, with a model or without."""

import re
from collections import Counter
from collections.abc import Sequence

from deep_inquire.generator import markdown
from deep_inquire.generator.markdown import bullets, inert, shorten
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.generator.report.citations import cite
from deep_inquire.generator.report.figures import statement
from deep_inquire.text.sites import site_of
from deep_inquire.text.words import terms
from deep_inquire.types.claims import Claim, Conflict
from deep_inquire.types.writing import Branch

_LONGEST_TOOL_OUTPUT = 4000
_MOST_PROBLEMS = 40
_NAME_OR_YEAR = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}\b|(?<!\d)(?:19|20)\d\d(?!\d)")


def tool_results(material: Material) -> Prose:
    """Sandbox code with its result, and what outside tools returned, word for word."""
    return joined(
        *(
            markdown.blocks(
                f"**{inert(passage.title) or material.say('tool')}** {cite(passage.key)}",
                markdown.fenced(
                    shorten(re.sub(r"(?m)^```\w*$\n?", "", passage.text), _LONGEST_TOOL_OUTPUT)
                ),
            )
            for passage in material.brief.passages
            if passage.origin == "tool"
        )
    )


def agreement(material: Material, claims: Sequence[Claim], conflicts: Sequence[Conflict]) -> Prose:
    agreed = {
        claim.text
        for claim in claims
        if claim.verdict == "supported" and len(material.sites_behind(claim.evidence)) > 1
    }
    confirmed = [figure for figure in material.headline_figures if figure.confirmed_by]
    count = len(agreed | {statement(figure) for figure in confirmed})
    return joined(
        material.say("agreeing", count=count) if count else "", disagreements(material, conflicts)
    )


def disagreements(material: Material, conflicts: Sequence[Conflict]) -> str:
    return markdown.blocks(*(_disagreement(material, conflict) for conflict in conflicts))


def _disagreement(material: Material, conflict: Conflict) -> str:
    say = material.say
    sides = []
    for index, side in enumerate(conflict.positions):
        by_url = (key for key, item in material.evidence.items() if side.url == item.url != "")
        key = side.key if side.key in material.evidence else next(by_url, "")
        source = cite(key) if key else inert(site_of(side.url))
        mark = f", {say('preferred')}" if index == conflict.preferred else ""
        sides.append(f"{inert(shorten(side.statement, 400))} {source}".strip() + mark)
    how = say("tier_rule" if conflict.resolution == "tier" else conflict.resolution)
    reason = f": {inert(conflict.reason)}" if conflict.reason else "."
    return markdown.blocks(f"**{inert(conflict.subject).strip()}** · {how}{reason}", bullets(sides))


def open_gaps(material: Material) -> list[str]:
    say, brief = material.say, material.brief
    said_first = {answer.missing for answer in brief.answers}
    found = [inert(gap) for gap in brief.gaps if gap not in said_first]
    if (
        brief.passages
        and not (brief.figures or brief.answers)
        and (absent := _unmentioned(material))
    ):
        found.append(say("unmentioned", words=", ".join(absent)))
    if brief.passages and all(passage.origin == "snippet" for passage in brief.passages):
        found.append(say("only_snippets"))
    return found


def _unmentioned(material: Material) -> list[str]:
    """Names and years in the question that no passage has: the quotations cannot be about them."""
    if material.say.capitalises_nouns:
        return []
    known = " ".join(f"{p.title} {p.heading} {p.text}" for p in material.brief.passages)
    words = set(terms(known))
    run_together = known.lower().replace(" ", "")
    return [
        name
        for name in dict.fromkeys(_NAME_OR_YEAR.findall(material.brief.question))
        if name.lower() not in run_together and not words.issuperset(terms(name))
    ]


def gaps(material: Material) -> Prose:
    found = open_gaps(material)
    return joined(bullets(found), material.say("next_action")) if found else Prose()


def problems(material: Material, faults: Sequence[str] = ()) -> Prose:
    ranked = sorted(material.brief.problems, key=lambda problem: not problem.fault)
    messages = list(dict.fromkeys([*faults, *(problem.message for problem in ranked)]))
    listed = [inert(_without_schemes(message)) for message in messages[:_MOST_PROBLEMS]]
    if len(messages) > _MOST_PROBLEMS:
        listed.append(material.say("more", count=len(messages) - _MOST_PROBLEMS))
    return Prose(bullets(listed))


def cause(text: str) -> str:
    return inert(_without_schemes(text))


def _without_schemes(message: str) -> str:
    """So that the page which failed is still named, though not linked."""
    return re.sub(r"(?i)\b(?:https?|file)://(?:www\.)?", "", message)


def confidence(material: Material, claims: Sequence[Claim], withheld: int) -> str:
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
    sentences = (summary if claims else "", say("withheld", count=withheld) if withheld else "")
    return " ".join(sentence for sentence in sentences if sentence)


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
    if len(findings) < 2 and not any(finding.asked for finding in findings):
        return Prose()
    steps = [_step(material, finding) for finding in findings]
    return joined(bullets(steps), gathered(material))


def _step(material: Material, finding: Branch) -> str:
    say = material.say
    how = [say("follow_up")] * finding.follow_up + [inert(finding.tool)] * bool(finding.tool)
    queries = "; ".join(say("quote", text=inert(shorten(query, 120))) for query in finding.asked)
    sites = sorted(material.sites_behind(finding.keys))
    found = say("found", count=len(finding.keys))
    parts = (
        f"**{inert(shorten(finding.question, 300))}**",
        f"({', '.join(how)})" if how else "",
        say("searched", queries=queries) if queries else "",
        f"{found} ({inert(shorten(', '.join(sites), 160))})." if sites else f"{found}.",
    )
    return " ".join(part for part in parts if part)
