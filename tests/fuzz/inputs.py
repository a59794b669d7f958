"""Random inputs, made of the pieces that the parsers give a meaning to."""


def listed(*lines):
    return "|".join(lines).split("|")


NUMBERS = listed(
    "0|1|2|5|9|12|31|99|000|100|2024|1999|0000|9999|999999999|٣|５|²|½|.|.|,|,|'|-|-|–|−|+|(|)|%",
    "$|€|¥|US$|USD|e|E9|e99|e-99|x|k|m|bn| million| billion| trillion",
    "万|亿|千|百分之|点|十|三|负|one|twenty|a|half a| hundred| point |ſix|fİve",
    " percent| bps| cents| shares| to | and |between | | | |\u00a0|/|:|*|**|^|Q1|Q4 |H2|FY",
    "fiscal |May |February |Sep |first quarter|six months ended|this year|dollars|last ",
    " years| days|sqrt(|round(",
)
PROSE = listed(
    "Acme|Apple's| revenue| net loss| rose| fell| was | by | from | to | in 2024| Q3| not| about ",
    "$94.9 billion|5%|94,930|(12)|0|Inc.|U.S.| The| the|. |. |.|!|?|。|…|, |; |: | | ",
    "\n|\n\n|\r|\t|[E1]|[E2]|[F1]|[E9]|[E1, E2]|[E1-|(E1)|【E1】|[|]|(|)|E|1|[1]|[^1]|[1-3]",
    "[unverified]|![|](|http|://|www.|a.com/x|@|<|>|<b>|<!--|&amp;|&#91;|&lt;|\\|`|```|$$|*|**|_",
    "“|”|\"|'|- |1. |# |> |\x1b[0m|\u200b|\u202e|\ud800|<think>|</think>|<thi|收入|增长",
)
TABLE = [
    *"|||||",
    *("\n", "\n", "\n|", "|\n", "\n|---|---|\n", "\t", "  ", " ", "Revenue", "Total", "2024"),
    *("2023", "Q1", "(in millions)", "94,930", "(5)", "$", "%", ")", "—", "1.5", "Change", "\\"),
]
FIELDS = listed(
    "node_results|articles|user_query|hits|query|question|error|passages|sources|text|url|link",
    "title|snippet|relevance|organic|news|position|date|searchParameters|q|answerBox|published",
    "knowledgeGraph|attributes|choices|delta|content|usage|prompt_tokens|finish_reason|steps|kind",
    "depends_on|simple",
)
SCALARS = [
    None,
    True,
    0,
    -1,
    7,
    10**30,
    1e308,
    float("nan"),
    "",
    "Why?",
    "#9",
    "#" + "9" * 5000,
    "\ud800",
    "9" * 5000,
]
SCALARS += ["http://a.com/x", "http://[", "file:///a", "999 years ago", "0001-01-01", "analytical"]
PAGE = {"url": "https://a.com", "title": "A", "snippet": "So.", "text": "So.", "position": 1}
PAGE |= {"relevance": 0.5, "date": "2 days ago", "citedBy": 3, "page": 1, "published": "2025-01-02"}
QUERY = {"question": "Why?", "token_budget": 9, "seconds": 1.5}
STEP = {"question": "Why #1?", "kind": "analytical", "depends_on": [1]}
MESSAGES = [
    {"user_query": "Why?", "articles": [PAGE, PAGE]},
    {"query": QUERY, "hits": [PAGE], "usage": {"calls": 1}},
    {"query": QUERY, "passages": [PAGE], "sources": [PAGE]},
    {"searchParameters": {"q": "Why?"}, "organic": [PAGE], "news": [PAGE], "answerBox": PAGE},
    {"choices": [{"delta": {"content": "So."}, "finish_reason": "stop"}], "usage": {}},
    {"simple": False, "steps": [{"question": "Who?"}, STEP, STEP]},
]


def soup(rng, pieces, most=24):
    return "".join(rng.choices(pieces, k=rng.randint(1, most)))


def value(rng, depth=3):
    """Something that JSON can hold."""
    roll = rng.random() if depth else 0
    if roll < 0.3:
        return rng.choice(SCALARS)
    if roll < 0.5:
        return [value(rng, depth - 1) for _ in range(rng.randint(0, 3))]
    return {name: value(rng, depth - 1) for name in rng.sample(FIELDS, rng.randint(0, 12))}


def text(rng, pieces, most):
    """Now and then with letters that match others only when case is ignored, or very long."""
    made, roll = soup(rng, pieces, most), rng.random()
    if roll < 0.05:
        return made.translate(str.maketrans("sik", rng.choice(("ſİK", "ſık"))))
    if roll < 0.052:
        return made + soup(rng, pieces, 3) * 1000 + soup(rng, pieces, 3)
    return made


def numbers(rng):
    return text(rng, NUMBERS, rng.choice((3, 6, 20)))


def prose(rng):
    return text(
        rng, rng.choice((PROSE, PROSE, PROSE + NUMBERS, PROSE + TABLE, TABLE + NUMBERS)), 40
    )


def message(rng):
    """Mostly a sound message with a few of its values spoilt."""

    def spoilt(sound):
        if rng.random() < 0.06:
            return value(rng, rng.randint(0, 2))
        if isinstance(sound, dict):
            return {name: spoilt(inner) for name, inner in sound.items()}
        return list(map(spoilt, sound)) if isinstance(sound, list) else sound

    return spoilt(rng.choice(MESSAGES))
