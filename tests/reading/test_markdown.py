import pytest

from tests.reading.files import read


@pytest.mark.parametrize(
    ("written", "right"),
    [
        ("Fee ~~$90~~ $75, <del>not</del> due", "Fee $75, due"),
        ("412<sup>1</sup> and 10<SUP>6</SUP> of CO<sub>2</sub>", "412¹ and 10⁶ of CO2"),
        ("Sales were 412[^1].\n\n[^1]: Restated", "Sales were 412¹.\n\n¹ Restated"),
        ("140<br>620 and `a[^1]`", "140; 620 and a[^1]"),
    ],
)
def test_markup_never_changes_a_number(written, right):
    assert read("a.md", written).text == right
