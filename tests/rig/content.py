"""Synthetic earnings coverage.

The figures are made up, but every page draws on the same ones, and each sentence names its own
company, metric and period. So no two pages disagree, and a sentence stays true out of its page.
"""

import random

QUESTION = "Compare AAPL and MSFT revenue growth over the last 3 quarters"

_COMPANIES = ("Apple (AAPL)", "Microsoft (MSFT)")
_BILLIONS = {
    "revenue": 90, "services revenue": 24, "cloud revenue": 30, "gross profit": 44,
    "operating income": 33, "capital spending": 9, "free cash flow": 21, "hardware sales": 15,
    "buybacks": 12, "backlog": 60,
}  # fmt: skip
_THEMES = (
    "pricing", "currency", "tariffs", "demand", "supply", "regulation", "competition",
    "subscriptions", "datacenters", "advertising", "licensing", "seasonality", "inventory",
    "hiring", "guidance", "valuation", "margins", "China", "Europe", "enterprise", "consumers",
)  # fmt: skip
_SENTENCES = (
    "{company} reported {metric} of ${amount} billion in Q{quarter} of fiscal 2025.",
    "{company} said {metric} grew {percent}% year over year in Q{quarter} of fiscal 2025, "
    "helped by {a}.",
    "Analysts who follow {a} expect {b} to matter more to {company} in the coming months.",
    "Management at {company} spent much of the call on {a} and said little about {b}.",
    "Some investors remain cautious about {a}, although they welcome the news on {b}.",
    "The effect of {a} on {metric} is hard to separate from that of {b}.",
)


def sentence(rng: random.Random) -> str:
    company, quarter = rng.choice(_COMPANIES), rng.randint(1, 4)
    metric = rng.choice(("revenue", "revenue", *_BILLIONS))
    fact = random.Random(f"{company} {metric} {quarter}")
    a, b = rng.sample(_THEMES, 2)
    return rng.choice(_SENTENCES).format(
        company=company,
        metric=metric,
        quarter=quarter,
        amount=f"{_BILLIONS[metric] * fact.uniform(0.8, 1.2):.1f}",
        percent=f"{fact.uniform(1, 30):.1f}",
        a=a,
        b=b,
    )


def phrase(rng: random.Random) -> str:
    """A short string that works as a search query."""
    a, b = rng.sample(_THEMES, 2)
    return f"{rng.choice(_COMPANIES)} quarterly {rng.choice(list(_BILLIONS))} growth {a} {b}"


def title(page: int) -> str:
    a, b = random.Random(page).sample(_THEMES, 2)
    return f"Earnings note {page}: AAPL and MSFT revenue growth, {a} and {b}"


def article(page: int, words: int) -> list[str]:
    """The paragraphs of page number `page`."""
    rng = random.Random(page)
    paragraphs: list[str] = []
    while words > 0:
        paragraphs.append(" ".join(sentence(rng) for _ in range(6)))
        words -= len(paragraphs[-1].split())
    return paragraphs


def snippet(page: int) -> str:
    """The page's first two sentences."""
    rng = random.Random(page)
    return f"{sentence(rng)} {sentence(rng)}"


def article_html(page: int, words: int) -> str:
    """Page number `page`, wrapped in the usual boilerplate."""
    links = "".join(f'<li><a href="/topic/{t}">More on {t}</a></li>' for t in _THEMES)
    body = "".join(f"<p>{p}</p>\n" for p in article(page, words))
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f"<title>{title(page)}</title><style>{'.a{margin:0}' * 400}</style>"
        f"<script>{'window.x=1;' * 1500}</script></head><body>"
        f"<header><nav><ul>{links}</ul></nav></header>"
        f'<div class="cookie">We use cookies. Accept all, or manage your preferences.</div>'
        f"<main><article><h1>{title(page)}</h1>{body}</article></main>"
        f"<aside><h2>Trending</h2><ul>{links}</ul>Subscribe to our newsletter.</aside>"
        f"<footer><ul>{links}</ul>All rights reserved.</footer></body></html>"
    )


def ranking(query: str) -> list[int]:
    """Ten page numbers: four from a head of eight that all queries share, six from a long tail."""
    rng = random.Random(query)
    head, tail = rng.sample(range(8), 4), rng.sample(range(8, 400), 6)
    return [(head if rank in (0, 2, 5, 8) else tail).pop() for rank in range(10)]
