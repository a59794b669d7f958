import pytest

from deep_inquire.types.evidence import Passage
from deep_inquire.verify.gate.checking import Gate
from tests.verify.evidence import checked, claim, figure, shown


@pytest.mark.parametrize(
    "sentence",
    [
        "Northwind's revenue was $94.9 billion in 2024 [E1].",
        "Revenue rose to $94.9 billion in fiscal 2024 from $89.5 billion a year earlier [E1].",
        "Revenue increased from $89,498 million in 2023 to $94,930 million in 2024 [E1].",
        "Net income was $14.7 billion and $23.0 billion in 2024 and 2023, respectively [E1].",
        "In 2024 Services revenue was $25.0 billion, while Products made $70.0 billion [E1].",
        "Products and Services sales were $70.0 billion and $25.0 billion in 2024 [E1].",
        "Cost of sales for Products was $44.6 billion in 2024 [E1].",
        "Revenue was more than $90 billion in 2024 [E1].",
        "Diluted EPS fell to 97 cents in 2024 [E1].",
        "Other income was a loss of $269 million in 2024 [E1].",
        "According to the 10-K, 2024 net profit was about $15 billion [E1].",
        "Contoso grew sales by 16 percent in 2024, to $65.6bn [E2].",
        "In 2023, Contoso had revenue of $56.5 billion [E2].",
        "Fabrikam posted a 7% decline in net income in 2024 [E2].",
        "Contoso's headcount is 228,000 [E2].",
        "2024年营收达到1234亿元，下降5.2%[E3]。",
        "Revenue was RMB 123.4 billion in 2024 [E3].",
        "TSPN revenue was $102.5 billion in the quarter ended September 27, 2025 [F1].",
        "Tailspin's fourth-quarter revenue fell 7.9% year over year [F3].",
        "In Q4 FY2025 Tailspin's revenue was $102.5 billion and Wingtip's $77.7 billion [F1][F4].",
    ],
)
def test_a_true_figure_passes_in_any_wording(sentence):
    found = claim(sentence)
    assert (found.verdict, found.method) == ("supported", "figure"), found.reason


@pytest.mark.parametrize(
    "sentence",
    [
        "Revenue was $94.8 billion in 2024 [E1].",
        "Revenue was $94.9 million in 2024 [E1].",
        "Revenue was $94,930 in 2024 [E1].",
        "Revenue was €94.9 billion in 2024 [E1].",
        "Revenue was ninety-six billion dollars in 2024 [E1].",
        "Revenue was more than $95 billion in 2024 [E1].",
        "Revenue did not reach $94.9 billion in 2024 [E1].",
        "Revenue was $89.5 billion in 2024 [E1].",
        "Revenue was $25.0 billion in 2024 [E1].",
        "Revenue rose by $94.9 billion in 2024 [E1].",
        "Adjusted net income was $14.7 billion in 2024 [E1].",
        "Free cash flow was $94.9 billion in 2024 [E1].",
        "Products revenue was $44.6 billion in 2024 [E1].",
        "Net income rose to $14.7 billion in 2024 [E1].",
        "Net income was $23.0 billion and $14.7 billion in 2024 and 2023, respectively [E1].",
        "Northwind made a net loss of $14.7 billion in 2024 [E1].",
        "Other income was $269 million in 2024 [E1].",
        "Diluted EPS was $0.97 million in 2024 [E1].",
        "Contoso's revenue was $94.9 billion in 2024 [E1].",
        "Fabrikam's revenue was $65.6 billion in 2024 [E2].",
        "Contoso's net income was $3.1 billion in 2024 [E2].",
        "Contoso's net income was $65.6 billion in 2024 [E2].",
        "Contoso's revenue was $56.5 billion in 2024 [E2].",
        "Contoso's revenue was $16 in 2024 [E2].",
        "Contoso's revenue rose 16 percentage points in 2024 [E2].",
        "Contoso's revenue fell to $65.6 billion in 2024 [E2].",
        "Fabrikam's net income rose 7% in 2024 [E2].",
        "Revenue at Initech was $65.6 billion in 2024 [E2].",
        "Contoso's revenue was $56.5 billion in Q1 2024 [E2].",
        "Net income was ($14,736 million) in 2024 [E1].",
        "Contoso had 228,000 customers [E2].",
        "2024年营收为1,234万元[E3]。",
        "2024年营收为1,302亿元[E3]。",
        "2024年营收同比增长5.2%[E3]。",
        "Tailspin's revenue rose 7.9% in Q4 FY2025 [F3].",
        "Tailspin's revenue was $102.47 billion in fiscal 2025 [F1].",
        "Wingtip's revenue was $102.47 billion in Q4 FY2025 [F1].",
        "Tailspin's revenue in China was $15 billion in Q4 FY2025 [F1].",
        "Tailspin's net income was $20 billion in Q4 FY2025 [F1].",
        "This suggests that revenue may be $120 billion [E1].",
        "The sources do not cover the $12 billion fine.",
        "The sources do not cover 2025, but Contoso went bankrupt.",
        'The chief executive said "demand has never been this weak" [E2].',
        "The board plans a merger.",
        "Contoso bought a bank [E99].",
    ],
)
def test_what_the_evidence_does_not_say_is_marked(sentence):
    assert claim(sentence).verdict == "unsupported"
    assert shown(sentence).endswith(" [unverified]")
    assert shown(sentence, strict=True) == ""


def test_an_altered_figure_is_put_back_and_code_sets_its_precision():
    altered = "Tailspin's revenue was $104.2 billion in Q4 FY2025 [F1]."
    assert claim(altered).verdict == "corrected"
    assert shown(altered) == "Tailspin's revenue was $102.47 billion in Q4 FY2025 [F1]."
    assert "$102.47 billion" in shown("Tailspin's Q4 FY2025 revenue was $94.04 billion [F1].")
    assert shown("Tailspin's revenue fell 9% [F3].") == "Tailspin's revenue fell 7.9% [F3]."
    assert shown("Tailspin's revenue fell 7.9412% [F3].") == "Tailspin's revenue fell 7.9% [F3]."


@pytest.mark.parametrize("key", ["", " [E1]", " [E77]"])
def test_a_wrong_key_is_replaced_on_a_figure_or_a_quotation(key):
    assert shown(f"Fabrikam earned $3.1 billion{key}.") == "Fabrikam earned $3.1 billion [E2]."
    assert claim(f"He said “demand for cloud services outstrips”{key}.").evidence == ("E2",)


def test_shared_words_support_nothing_but_a_copied_sentence_does():
    assert claim("The board plans a merger [E2].").verdict == "unchecked"
    copied = claim("It is false that the board plans a merger.")
    assert (copied.verdict, copied.method, copied.evidence) == ("supported", "quotation", ("E2",))


def test_only_a_figure_with_more_to_it_is_left_open():
    assert not checked("Revenue was $94.9 billion in 2024 [E1].")[0].open
    assert checked("Revenue was $94.9 billion in 2024, and the founder resigned [E1].")[0].open


def test_another_rows_value_is_contradicted():
    table = "(in millions)\n| | 2024 |\n|---|---|\n| Goodwill | $730 |\n| Patents | $190 |"
    gate = Gate([Passage(key="E1", url="", text=table)])
    [swapped] = checked("Patents were $730 million in 2024 [E1].", gate)
    assert (swapped.claim.finding, swapped.claim.right) == ("contradicted", "$190 million")


@pytest.mark.parametrize(
    "text",
    [
        "The sources do not cover 2025.",
        "The user wants to know whether revenue passed $90 billion.",
        "## 3 risks for 2025",
        "Key points:",
        "现有资料未涵盖2025年。",
    ],
)
def test_words_about_the_research_are_no_claims(text):
    assert claim(text) is None
    assert shown(text) == text


def test_advice_and_inference_are_labelled():
    assert shown("Investors should watch margins.").endswith(" [advice]")
    assert shown("This suggests that demand is strong.").endswith(" [inference]")


def test_headings_and_rows_are_checked_too():
    assert shown("## A $300 billion year\n") == "## A $300 billion year [unverified]\n"
    head = "| $ millions | 2024 | 2023 |\n|---|---|---|\n"
    true, swapped = "| Revenue [E1] | 94,930 | 89,498 |\n", "| Net income | 22,956 | 14,736 |\n"
    assert shown(head + true + swapped) == head + true + swapped[:-2] + "[unverified] |\n"
    assert shown(head + swapped + true, strict=True) == head + true
    by_company = "| Company | Quarter | Revenue |\n|---|---|---|\n| Wingtip | Q4 FY2025 | {} |"
    assert claim(by_company.format("$77.67 billion")).evidence == ("F4",)
    assert claim(by_company.format("$102.47 billion")).verdict == "unsupported"


@pytest.mark.parametrize("gap", ["\t", " | ", "   ", " "])
def test_a_table_with_no_rule_and_headings_over_several_rows(gap):
    rows = [
        ["", "Years ended June 30,", ""],
        ["", "2024", "2023"],
        ["", "(£'000)", ""],
        ["Licence fees", "1,250", "980"],
        ["Support", "(310)", "415"],
    ]
    gate = Gate([Passage(key="E1", url="", text="\n".join(map(gap.join, rows)))])
    assert claim("Licence fees were £1.25 million in 2024 [E1].", gate).verdict == "supported"
    assert claim("Licence fees were £1.25 million in 2023 [E1].", gate).verdict == "unsupported"
    assert claim("Licence fees were £415,000 in 2023 [E1].", gate).verdict == "unsupported"


def test_confidence_follows_the_grounding_and_filters():
    filed, news = "Revenue was $94.9 billion in 2024 [E1].", "Fabrikam earned $3.1 billion [E2]."
    assert [claim(filed).confidence, claim(news).confidence] == ["high", "medium"]
    assert shown(f"{filed} {news}", min_confidence="high").strip() == filed
    text = "Fabrikam earned $3.1 billion in 2024."
    twice = Gate([Passage(key=f"E{n}", url=f"https://{n}.example", text=text) for n in (1, 2)])
    assert claim("Fabrikam's profit was $3.1 billion [E1].", twice).confidence == "high"


def test_a_figure_keeps_no_minus_that_its_words_already_say():
    gate = Gate([], [figure("F1", "-7447000000", "financing_cash_flow")])
    (used,) = checked("Tailspin's financing activities used $7.45 billion [F1].", gate)
    assert "used $7.45 billion" in used.text


def test_a_figure_does_not_take_the_year_of_another_line_after_it():
    sentence = "Net income of $14,736 million came on total net sales of $89,498 million in 2023"
    assert claim(f"{sentence} and $94,930 million in 2024 [E1].").verdict == "supported"


@pytest.mark.parametrize(("verb", "kind"), [("may", "fact"), ("does", "inference")])
def test_may_is_no_guess_where_the_source_says_it(verb, kind):
    gate = Gate([Passage(key="E1", url="a", text=f"Contoso {verb} borrow under the agreement.")])
    assert claim("Contoso may draw on its new credit line [E1].", gate).kind == kind


@pytest.mark.parametrize(("verb", "kind"), [("must be", "fact"), ("is often", "advice")])
def test_should_is_no_advice_where_the_source_lays_it_down(verb, kind):
    gate = Gate([Passage(key="E1", url="a", text=f"A synopsis {verb} brief, as in main().")])
    said = claim("A synopsis should be kept short, as in main() [E1].", gate)
    assert said.kind == kind and "main()" in said.text
