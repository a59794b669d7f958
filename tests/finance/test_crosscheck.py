import pytest

from deep_inquire.facts.conflicts import compare_sources
from deep_inquire.types.evidence import Passage

URL = "https://news.example/acme"


@pytest.mark.parametrize(
    ("sentence", "outcome"),
    [
        ("Acme reported revenue of $780 million in 2024.", "confirmed"),
        ("Acme's 2024 revenue was $0.8 billion.", "confirmed"),  # rounding
        ("In fiscal 2024, Acme revenue rose by $160 million to $783 million.", "confirmed"),
        ("Acme reported revenue of $820 million in 2024.", "conflict"),
        ("Acme reported revenue of $620 million in 2023.", "unrelated"),
        ("Acme reported revenue of $210 million in the fourth quarter of 2024.", "unrelated"),
        ("Acme's cloud revenue was $90 million in 2024.", "unrelated"),
        ("Acme's adjusted revenue was $820 million in 2024.", "unrelated"),
        ("Acme expects revenue of $900 million in 2024.", "unrelated"),
        ("Acme reported revenue of €700 million in 2024.", "unrelated"),
        ("Acme's rival Globex had revenue of $2 billion in 2024.", "unrelated"),
    ],
)
async def test_only_like_is_compared_with_like(sec, ask, sentence, outcome):
    figures = (await ask("Acme revenue in 2024")).figures
    compared = compare_sources([Passage(text=sentence, url=URL)], figures, 0.01)
    (figure,), conflicts = compared.figures, compared.conflicts
    assert figure.confirmed_by == ((URL,) if outcome == "confirmed" else ())
    shown = [(c.preferred, c.positions[1].statement) for c in conflicts]
    assert shown == ([(0, sentence)] if outcome == "conflict" else [])
