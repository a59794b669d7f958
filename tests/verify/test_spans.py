import pytest

from deep_inquire.verify.audit.claims import audit_claim


@pytest.mark.parametrize(
    "source",
    ["Acme's revenue increased by 32% in 2017.", "Acme in 2017.\n\nRevenue increased by 32%."],
)
@pytest.mark.parametrize(
    ("span", "verdict"),
    [("from FY2016 to FY2017", "supported"), ("from FY2017 to FY2018", "unsupported")],
)
async def test_a_change_over_a_span_of_years_belongs_to_the_last(source, span, verdict):
    outcome = await audit_claim(f"Acme's revenue increased by 32% {span}.", source)
    assert (outcome.verdict, outcome.method) == (verdict, "figure")
