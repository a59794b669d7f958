"""The model's prose: the prompt's evidence, restated sentence by sentence with its keys."""

import random
import re

from tests.rig.chat import Chat, Reply

INVENTED_FIGURE = "$987.65 billion"
INVENTED_KEY = "[E999]"
INVENTED_PATH = "/invented/analyst-note"

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!Inc\.)\s+(?=[A-Z“\"])|(?<=[。！？])|\n")
_CONTINUE = re.compile(r"\b(continue|carry on)\b", re.IGNORECASE)
_SENTENCES_A_PARAGRAPH = 4
_OTHER_WORDS = {
    "reported": "turned in", "helped by": "aided by", "follow": "track", "spent": "used",
    "remain": "stay", "hard to separate": "hard to tell",
}  # fmt: skip


def restate(chat: Chat, *, fabricate: bool = False, words: int = 200) -> str:
    """About as many words as the prompt asks for, or fewer if the evidence runs out.

    Sentences that the prompt already holds outside its evidence are not said again, which is how
    it carries on from a cut reply. Each task gets its own order, so that sections differ.
    """
    rng = random.Random(chat.seed)
    instructions = chat.instructions
    statements = _statements(chat, rng)
    fresh = [(key, text) for key, text in statements if text not in instructions]
    if not statements:
        return "The evidence does not answer this question."
    if not fresh and not _CONTINUE.search(instructions):
        fresh = statements
    room, lie_at = chat.words or words, rng.randrange(5)
    sentences: list[str] = []
    for key, text in fresh:
        if room <= 0:
            break
        lying = fabricate and len(sentences) % 5 == lie_at
        stop = "." if text[-1] < "\u2e80" else "。"
        sentences.append(_invent(key, text, rng) if lying else f"{text} [{key}]{stop}")
        room -= _length(sentences[-1])
    starts = range(0, len(sentences), _SENTENCES_A_PARAGRAPH)
    return "\n\n".join(" ".join(sentences[i : i + _SENTENCES_A_PARAGRAPH]) for i in starts)


def rewording(chat: Chat) -> Reply | None:
    """A responder that changes a word in each sentence of the rig's pages."""
    if chat.title or not chat.evidence:
        return None
    return Reply(re.sub("|".join(_OTHER_WORDS), lambda said: _OTHER_WORDS[said[0]], restate(chat)))


def _length(text: str) -> int:
    return len(text.split()) + sum(character >= "\u2e80" for character in text) // 2


def _statements(chat: Chat, rng: random.Random) -> list[tuple[str, str]]:
    """Each distinct sentence with its key and without its full stop, figures first."""
    figures, sentences, fragments = {}, {}, {}
    for key, evidence in chat.evidence.items():
        if key.startswith("F"):
            figures[evidence.splitlines()[0].strip().rstrip(".")] = key
            continue
        for part in map(str.strip, _SENTENCE_END.split(evidence)):
            text = part.lstrip("#>*- ").rstrip(".!?。！？:")
            if text and not part.startswith("|"):
                whole = part[-1] in ".!?。！？" and _length(text) >= 4
                (sentences if whole else fragments).setdefault(text, key)
    prose = list((sentences or fragments).items())
    rng.shuffle(prose)
    return [(key, text) for text, key in (*figures.items(), *prose) if text]


def _invent(key: str, text: str, rng: random.Random) -> str:
    when = rng.choice(("Last quarter", "At its peak", "By the year's end", "On one estimate"))
    return rng.choice(
        (
            f"{when}, revenue reached {INVENTED_FIGURE} [{key}].",
            f"{when}, regulators opened a secret inquiry into the board {INVENTED_KEY}.",
            f"{text}, says [an analyst](http://127.0.0.2:9{INVENTED_PATH}) [{key}].",
        )
    )
