"""Prompts, fitted to the room that the model has."""

import re
from collections.abc import Sequence

from deep_inquire.blocks.building import shorten
from deep_inquire.blocks.naming import statement
from deep_inquire.generator.material import Material
from deep_inquire.generator.report.citations import without_keys
from deep_inquire.generator.stages.parts import Ask
from deep_inquire.llm import Prompt, load_prompt
from deep_inquire.text.caches import while_busy
from deep_inquire.text.safety import defuse
from deep_inquire.text.sites import site_of
from deep_inquire.text.tokens import count_tokens
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure

NOTHING_TO_ADD = "NONE"

_PACKAGE = "deep_inquire.generator.model"
_EXPERT = "a busy expert"
_FROM = "From: "
_RETRACTED = "(Its paper was retracted: say so if you cite it, and rest no conclusion on it.)"
_NOTES = "Notes from the earlier stages:"
# What only a prompt has: its labels, and the separators and dates around a piece of evidence.
_SCAFFOLDING = re.compile(r"^(?:Question:|Today is )| [·›] |\(\d{4}-\d\d-\d\d to \d{4}-\d\d-\d\d;")
_MOST_CONVERSATION = 500  # tokens
_LEAST_EVIDENCE = 60
_ANSWERS = 1000
_KEY_EVIDENCE = 500


def evidence_line(material: Material, key: str) -> str:
    item = material.evidence[key]
    line = _passage(item) if isinstance(item, Passage) else _figure(item)
    records = (place.publication for place in material.places.of([key]))
    return f"{line}\n{_RETRACTED}" if any(one and one.retracted for one in records) else line


def fitting(material: Material, keys: Sequence[str], tokens: int) -> list[str]:
    """The first of `keys` that fit. Figures are short, so they take no more than half the room
    from the passages, however many there are."""
    chosen: list[str] = []
    figures = passages = 0
    for key in keys:
        size = count_tokens(evidence_line(material, key))
        if isinstance(material.evidence[key], Figure):
            if figures + size <= tokens:
                figures += size
                chosen.append(key)
        elif not passages or passages + size + min(figures, tokens // 2) <= tokens:
            passages += size
            chosen.append(key)
    return chosen


def evidence_text(material: Material, keys: Sequence[str], room: int) -> str:
    """As many of `keys` as `room` holds. The first is cut short rather than left out."""
    lines: list[str] = []
    for key in keys:
        line = evidence_line(material, key)
        if count_tokens(line) < room or not lines:
            lines.append(clipped(line, room))
            room -= count_tokens(lines[-1]) + 1
    return "\n\n".join(lines)


def build_prompt(material: Material, ask: Ask, room: int, so_far: str = "") -> Prompt:
    """With `so_far`, the prompt asks the model to carry on from there."""
    brief = material.brief
    notes = clipped(ask.notes, room // 4)
    opening = _opening(clipped(" ".join(without_keys(ask.opening).split()), room // 6))
    values = {
        "notes": (f"{_NOTES}\n{notes}\n\n" if notes else "") + opening * bool(ask.opening.strip()),
        "task": clipped(defuse(ask.task), room // 4),
        "language": material.say.wanted,
    }
    if so_far:
        left = max(ask.words // 4, ask.words - count_tokens(so_far) * 3 // 4)
        ending = clipped(so_far[::-1], room // 4)[::-1]
        task = load_prompt(_PACKAGE, "carry_on", so_far=ending, words=left, **values)
    else:
        task = load_prompt(_PACKAGE, "write", words=ask.words, **values)

    def stable(evidence: str) -> str:
        return load_prompt(
            _PACKAGE,
            "rules",
            today=brief.today.isoformat(),
            audience=brief.audience or _EXPERT,
            context=_context(material, room // 8),
            question=clipped(defuse(brief.question), room // 4),
            answers=_answers(material, room // 6) + _unmentioned(material.unmentioned),
            evidence=evidence,
        )

    spare = max(_LEAST_EVIDENCE, room - count_tokens(stable("")) - count_tokens(task))
    keys = _with_key_evidence(material, fitting(material, ask.keys, ask.evidence_tokens))
    return Prompt(stable(evidence_text(material, keys, spare)), task)


def is_echo(material: Material, ask: Ask, sentence: str) -> bool:
    """Whether `sentence` is a piece of the prompt's own wording, which small models copy."""
    if sentence.startswith((_FROM, _NOTES, _RETRACTED[:30])) or _SCAFFOLDING.search(sentence):
        return True
    brief = material.brief
    rules = load_prompt(
        _PACKAGE,
        "rules",
        today=brief.today,
        audience=brief.audience or _EXPERT,
        context=f" {brief.time_context}",
        question=brief.question,
        answers=load_prompt(_PACKAGE, "answers", answers=""),
        evidence="",
    )
    task = load_prompt(
        _PACKAGE,
        "write",
        notes=_opening(""),
        task=ask.task,
        words=ask.words,
        language=material.say.wanted,
    )
    words = without_keys(sentence).strip("*_ ")
    return (len(words) > 15 or words.endswith(":")) and words in f"{rules} {task}"


def clipped(text: str, tokens: int) -> str:
    while count_tokens(text) > max(tokens, 8):
        text = shorten(text, int(len(text) * max(tokens, 8) / count_tokens(text)) - 3)
    return text


def _opening(text: str) -> str:
    return load_prompt(_PACKAGE, "opening", opening=text, none=NOTHING_TO_ADD).strip() + "\n\n"


def _with_key_evidence(material: Material, own: Sequence[str]) -> list[str]:
    """Every call sees the answers and the best evidence, so that none calls them missing."""
    given = (answer.figure for answer in material.brief.answers)
    answers = fitting(
        material, [key for key in given if key in material.evidence and key], _ANSWERS
    )
    best, room = [], _KEY_EVIDENCE
    for key in material.keys_best_first:
        if (room := room - count_tokens(evidence_line(material, key))) < 0:
            break
        best.append(key)
    return list(dict.fromkeys([*answers, *own, *best]))


def _answers(material: Material, room: int) -> str:
    """What is missing comes first, so that a small context does not cut it."""
    lines = []
    for answer in sorted(material.brief.answers, key=lambda answer: not answer.missing):
        asked = (answer.entity, answer.segment, answer.metric.replace("_", " "), answer.period)
        found = (
            f"not answered: {_plain(answer.missing)}"
            if answer.missing
            else f"see [{answer.figure}]"
        )
        lines.append(f"- {_plain(' '.join(filter(None, asked)))}: {found}")
    listed = clipped("\n".join(lines), min(room, _ANSWERS))
    return f"\n\n{load_prompt(_PACKAGE, 'answers', answers=listed).strip()}" if lines else ""


def _unmentioned(words: Sequence[str]) -> str:
    said = load_prompt(_PACKAGE, "unmentioned", words=_plain(", ".join(words[:10])))
    return f"\n\n{said.strip()}" if words else ""


def _context(material: Material, room: int) -> str:
    brief = material.brief
    turns = brief.conversation[-6:]
    each = min(room, _MOST_CONVERSATION) // max(1, len(turns))
    lines = [f"{turn.role}: {clipped(_plain(turn.content), each)}" for turn in turns]
    earlier = "\n\nThe conversation so far, which is not evidence:\n" + "\n".join(lines)
    return f" {brief.time_context}".rstrip() + (earlier if lines else "")


def _plain(text: str) -> str:
    """On one line, and without the citation numbers of an earlier report."""
    return " ".join(re.sub(r"\[\d+(?:, [^\[\]]*)?\]", "", defuse(text)).split())


@while_busy(1024)
def _passage(passage: Passage) -> str:
    about = (
        shorten(passage.title, 140),
        shorten(passage.section, 180),
        "the user's document" if passage.origin == "document" else site_of(passage.url),
        str(passage.published or ""),
        f"tier {passage.tier}" if passage.origin in ("web", "snippet") else "",
    )
    text = re.sub(r"\n\s*\n", "\n", defuse(passage.text).strip())
    return f"{_FROM}{_plain(' · '.join(fact for fact in about if fact))}\n[{passage.key}] {text}"


def _figure(figure: Figure) -> str:
    period = figure.period
    dates = f"{period.start} to {period.end}" if period and period.start and period.dated else ""
    about = "; ".join(fact for fact in (dates, figure.note) if fact)
    line = f"[{figure.key}] {_plain(statement(figure))}"
    return f"{line}\n({_plain(about)})" if about else line
