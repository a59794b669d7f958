"""What kind of question this is, by rules alone and with no network."""

import re
from datetime import date

from deep_inquire.facts.companies.directory import KNOWN, NAMES, Directory, name_key
from deep_inquire.facts.companies.mentions import Mention, find_mentions
from deep_inquire.facts.metrics import MetricMention, find_metrics
from deep_inquire.facts.request.ownership import read_ownership
from deep_inquire.facts.request.tokens import listed, tokenize

_MARKET = re.compile(r"(?i)\b(?:stocks?|shares?|ticker|etf|nyse|nasdaq|ytd|year.to.date)\b")
_BUSINESS = re.compile(r"(?i)\b(?:fiscal|fy ?\d+|quarter\w*|q[1-4]|company|inc|corp)\b")
_QUANTITY = re.compile(r"(?i)\bhow (?:much|many)\b|\bwhat percent|多少")
_CALCULATE = re.compile(r"(?i)\b(?:calculate|compute|work out)\b")
_SUM = re.compile(r"[\d)%]\s*(?:[+*×÷^]|\s[-−/]\s)\s*[-($€£]*\d|\d% of \W?\d")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_OFF_TOPIC = frozenset(NAMES["off_topic"].split())


def operations_in(question: str) -> frozenset[str]:
    tokens = tokenize(question, (), find_metrics(question))
    found = {t.value for t in tokens if t.kind == "operations" or t.is_("share", "/")}
    return frozenset(
        found | ({"compare"} if re.search(r"(?i)\b(?:versus|vs)\b", question) else set())
    )


def metrics_in(question: str, mentions: list[Mention]) -> list[MetricMention]:
    """The metrics that are asked for. "Price" and "close" count only where shares are meant."""
    found = find_metrics(question)
    clear = [mention for mention in found if mention.strength != "weak"]
    symbol = any(
        m.certain and (m.text.isupper() or not KNOWN.get(name_key(m.text), "A").isalpha())
        for m in mentions
    )
    dated_close = any(m.metric.name in ("close", "moving_average") for m in found) and any(
        mention.certain for mention in mentions
    )
    return found if _MARKET.search(question) or ((symbol or dated_close) and not clear) else clear


def is_about_companies(question: str) -> bool:
    """Whether a provider is worth asking: there is a metric, and something that may have one."""
    mentions = find_mentions(question, Directory())
    metrics = metrics_in(question, mentions)
    if not (mentions and metrics):
        return False
    known = [mention for mention in mentions if name_key(mention.text) in KNOWN]
    if len(known) == len(mentions) or any(not mention.text.islower() for mention in known):
        return True
    if _OFF_TOPIC & set(re.findall(r"[a-z]+", question.lower())) - _capitalised(question, mentions):
        return False
    business = bool(_BUSINESS.search(question) or _MARKET.search(question))
    clear = any(mention.strength == "words" for mention in metrics)
    if any(mention.text != mention.text.lower() for mention in mentions):
        rivals = len(mentions) > 1 and "compare" in operations_in(question)
        return clear or business or rivals or _is_subject(question, mentions, metrics)
    opens = mentions[0].start == 0 or business or bool(_YEAR.search(question))
    return clear and opens and _is_subject(question, mentions, metrics)


def _capitalised(question: str, mentions: list[Mention]) -> set[str]:
    """Words that open a name, as in Federal Realty or National Grid."""
    return {m.text.split()[0].lower() for m in mentions if m.text.istitle() and " " in m.text}


def _is_subject(question: str, mentions: list[Mention], metrics: list[MetricMention]) -> bool:
    """Whether a name stands as the owner of a metric: "X's debt", "debt of X", "does X have"."""
    everyday = (m for m in metrics if m.strength == "words" or not question[m.start].isupper())
    gaps = (question[name.end : metric.start] for metric in everyday for name in mentions)
    if any(re.fullmatch(r"(?:['’]s?)? (?:[\w-]+ )?", gap) for gap in gaps):  # but not Johnny Cash
        return True
    leads = (question[m.end : name.start] for name in mentions for m in metrics)
    return any(re.fullmatch(r" (?:\w+ )?(?:of|for|at|does|did|has) ", lead) for lead in leads)


def names_a_company(question: str) -> bool:
    return any(mention.certain for mention in find_mentions(question, Directory()))


def needs_arithmetic(question: str) -> bool:
    """Whether the answer must be computed from figures, rather than read."""
    if _SUM.search(question) or _CALCULATE.search(question):
        return True
    metrics = [m for m in find_metrics(question) if m.strength != "weak"]
    if any(m.strength == "words" and m.metric.kind == "ratio" for m in metrics):
        return True
    operations = operations_in(question)
    if operations & {"cagr", "yoy", "qoq"} or re.search(r"(?i)percent(age)? (change|of)", question):
        return True
    if metrics:
        return bool(operations)
    spans_years = len(_YEAR.findall(question)) > 1 and re.match(r"(?i)\W*(what|by how)", question)
    return bool(operations - {"compare"} and (spans_years or _QUANTITY.search(question)))


def states_numbers(question: str) -> bool:
    """Whether the question brings figures of its own to compute with."""
    return len(re.findall(r"(?<![\w.,-])\d[\d.,]*", _YEAR.sub("", question))) > 1


def asks_for_a_number(question: str) -> bool:
    return bool(_QUANTITY.search(question) or operations_in(question) - {"compare"})


def is_numerical(question: str) -> bool:
    """Whether the finance tools should see the question before the web does."""
    return (
        is_about_companies(question)
        or needs_arithmetic(question)
        or read_ownership(question, date.today()) is not None
        or (bool(_QUANTITY.search(question)) and names_a_company(question))
    )


def is_chain(question: str) -> bool:
    """Whether it reaches its subject through another thing, as in "the wife of its founder"."""
    links = _LINK.findall(question.partition(" ")[2])
    relative = any(link.lower() in ("that", "who", "whose", "where", "which") for link in links)
    return not is_numerical(question) and (relative or len(links) > 1)


_LINK = re.compile(r"\b(?:of|that|which|who|whose|where|when|by)\b|[’']s\b(?! and)", re.I)
_OPEN = re.compile(
    r"(?i)\W*(?:who|which|where|when|is|are|has|have|does|do|did|can|could|should|will|how|if"
    r"|among|tell me about|what (?!was|is|were|are))\b"
)


def is_open(question: str) -> bool:
    """Whether it is put so that figures alone may not answer it."""
    is_broad = not listed("broad").isdisjoint(question.lower().split()[:4])
    return bool(_OPEN.match(question) or is_broad) and not asks_for_a_number(question)
