"""Words that a claim copies from a passage."""

import re
import unicodedata
from collections.abc import Sequence

from deep_inquire.facts.vocabulary import HAN
from deep_inquire.text.caches import while_busy
from deep_inquire.text.cleaning import clean
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.evidence import Passage

# A quotation of several sentences reaches the gate in pieces, so either end may be missing.
_QUOTED = re.compile(
    r"""[“「«„]([^“”」»]+)(?:[”」»“]|$) | (?<![\w.,!?])"(?=\S)([^"]+)(?:"|$)
      | (?<!\w)['‘](?=\w)(?!s\b)((?:[^'’]|['’](?=\w))+)['’](?!\w) | ^([^“"「«„]+[.,!?。])[”"」»]""",
    re.VERBOSE,
)
_TOKEN = re.compile(
    r"(?<![\w%])-(?=[$€£]?\d)|\d+(?:[.,]\d+)*|[^\W_\u3040-\u9fff]+|\w(?<!_)|[$€£¥%<>]"
)


def normalised(text: str) -> str:
    """The words, numbers and signs of `text`, between single spaces."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("−", "-")
    return f" {' '.join(_TOKEN.findall(text))} "


def quotations_in(sentence: str) -> list[str]:
    """Quoted runs of three words or more. Fewer are a term, or irony."""
    quoted = (next(filter(None, found.groups())) for found in _QUOTED.finditer(sentence))
    return [q for q in quoted if len(normalised(q).split()) >= (6 if HAN.search(q) else 3)]


def contains(text: str, quotation: str) -> bool:
    """Whether normalised `text` has the quotation, with any ellipses standing for gaps."""
    position = 0
    for part in re.split(r"…|\. ?\. ?\.", quotation):
        if (words := normalised(part)).strip():
            position = text.find(words, position)
            if position < 0:
                return False
            position += len(words) - 1
    return position > 0


class Quotable:
    """The passages, ready to be searched word for word."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._texts = {p.key: _whole(f"{p.title} {p.heading}", p.text) for p in passages}
        self._sentences: dict[str, list[str]] = {}
        for passage in passages:
            for words in _sentences(passage.text):
                self._sentences.setdefault(words, []).append(passage.key)

    def holding(self, quotation: str, cited: Sequence[str]) -> str | None:
        """The key of a passage that has the quotation, a cited one if possible."""
        if key := next((k for k in cited if contains(self._texts.get(k, ""), quotation)), None):
            return key
        longest = max(map(normalised, re.split(r"…|\. ?\. ?\.", quotation)), key=len)
        likely = (key for key, text in self._texts.items() if longest in text)
        return next((key for key in likely if contains(self._texts[key], quotation)), None)

    def with_sentence(self, sentence: str) -> list[str]:
        """The passages that have this very sentence. Part of one could drop a "not" or an "if"."""
        words = normalised(sentence)
        return list(dict.fromkeys(self._sentences.get(words, []))) if words.count(" ") > 2 else []


@while_busy(1024)  # a run's evidence is prepared for its early stages, and again for the rest
def _whole(title: str, text: str) -> str:
    return normalised(f"{title} {text}")


@while_busy(1024)
def _sentences(text: str) -> tuple[str, ...]:
    found = []
    for sentence in split_sentences(text):
        # The copy will have lost its links and brackets at the gate.
        if re.search(r"[\[<@/]|www", sentence):
            sentence, _ = clean(sentence[:2000], ())
        found.append(normalised(re.sub(r"^\d{1,2}[.)] ", "", sentence)))
    return tuple(found)
