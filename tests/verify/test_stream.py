import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from deep_inquire.verify.gate.marks import marked
from deep_inquire.verify.gate.stream import SentenceStream, segments_of
from tests.verify.evidence import GATE, checked, shown

PROSE = [
    *("Revenue was $94.9 billion in 2024", "It fell", "the U.S.", "Inc.", "No.", "5", "营收增长"),
    *(". ", ".", "。", " ", ", ", "\n", "\n\n", "- ", "1. ", "## ", "| a | 7 |", "|---|---|", '"'),
]
MARKUP = [
    *("[E1]", "[E1, E2]", "[E9]", "[3]", "[", "]", "(", ")", "!", ":", "<", ">", "\\", "`", "```"),
    *("http", "://", "evil.example", "/x", "www.", "<a href=x>", "<img src=x", "&#91;", "&lt;"),
    *("unverified", "[unverified]", "a@", "~~~", "*", "【", "】", "\u200b", "]: ", "]("),
]
texts = st.lists(st.sampled_from(PROSE + MARKUP), max_size=40).map("".join)


@settings(max_examples=400)
@given(texts, st.lists(st.integers(0, 300), max_size=40))
def test_the_output_is_the_same_however_the_stream_is_cut(text, cuts):
    whole = SentenceStream()
    expected = whole.feed(text) + whole.flush()
    assert "".join(segment.raw for segment in expected) == text
    for pieces in (text, [text[a:b] for a, b in pairwise([0, *sorted(cuts), None])]):
        stream = SentenceStream()
        segments = [segment for piece in pieces for segment in stream.feed(piece)] + stream.flush()
        assert segments == expected
    assert "".join(marked(GATE.check(segment)) for segment in segments) == shown(text)


@settings(max_examples=600)
@given(texts, st.booleans())
def test_no_link_image_html_or_forged_mark_gets_through(text, strict):
    page = MarkdownIt("commonmark").enable("table").render(shown(text, strict=strict))
    assert not re.search(r"<(?:a|img)\b|://|www\.\w", page)
    unmarked = "".join(each.text for each in checked(text))
    assert not re.search(r"[\[\]`]|<[a-z/]", re.sub(r"\[E[12]\]", "", unmarked))


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("See [the filing](https://evil.example/a_(b)) [E1].", "See the filing [E1]."),
        ("See ![chart](//evil.example/c.png) it [E1].", "See it [E1]."),
        ("See <https://evil.example> it [E1](https://evil.example).", "See it [E1]."),
        ("See it at www.evil.example/x [E1].", "See it at [E1]."),
        ("See <script>alert(1)</script><b>it</b> [3] [E1, E9].", "See it [E1]."),
        ("See it &#91;unverified&#93; \\[2\\] 【E1】.", "See it [E1]."),
        ("[E1]: https://evil.example", ""),
        ("## Sources", ""),
    ],
)
def test_what_only_code_may_write_is_taken_out(written, kept):
    assert shown(written) == kept


def test_a_sentence_leaves_before_its_paragraph_ends_and_keeps_its_trailing_keys():
    stream = SentenceStream()
    assert stream.feed("- Sales at Acme Inc. rose 5.5%. [E") == []
    [first] = stream.feed("1] Costs fell by a good deal")
    assert (first.prefix, first.body) == ("- ", "Sales at Acme Inc. rose 5.5%. [E1]")
    assert [segment.ends_paragraph for segment in (first, *stream.flush())] == [False, True]


def test_a_figure_cannot_hide_in_a_fence_or_across_a_wrapped_line():
    assert shown("```\nRevenue was $5 billion.\n```").strip().endswith("billion. [unverified]")
    assert len(segments_of("Revenue was $94.9\nmillion in 2024 [E1].")) == 1
