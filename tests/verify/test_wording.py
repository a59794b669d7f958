"""The words beside a figure, around its sentence, and in a sentence that has no figure."""

import pytest

from deep_inquire.types.evidence import Passage
from deep_inquire.verify.audit.claims import gate_for
from deep_inquire.verify.gate.checking import Gate
from tests.verify.evidence import claim

PORT = gate_for(
    "Marlow Quay (opened 1931) is a deep-water port. The harbour board, which meets monthly, sets "
    "the mooring fees, while the council maintains the sea wall. Exports of timber fell sharply. "
    "Critics say the dredging is harmful, and the fish have left. Ferries run daily (in summer). "
    "The port is funded primarily by tolls. If the dam is built, the channel silts up. "
    "Tolls (nominal) are rising. "
    "Orla Finn succeeded Tom Reyes. The mayor, who owns the cannery, chairs the board."
)


@pytest.mark.parametrize(
    "sentence",
    [
        "Marlow Quay is a deep-water port",
        "The harbour board sets mooring fees",
        "The port is funded mainly by tolls, and the council maintains the sea wall",
    ],
)
def test_a_sentence_without_its_asides_is_confirmed(sentence):
    found = claim(f"{sentence} [E1].", PORT)
    assert (found.finding, found.method) == ("confirmed", "quotation")


@pytest.mark.parametrize(
    "sentence",
    [
        "Marlow Quay is not a deep-water port",
        "Marlow Quay was a deep-water port",
        "The council sets the mooring fees",
        "Exports fell sharply",
        "Exports of timber rose sharply",
        "The fish have left",
        "Ferries run daily",
        "Tolls are rising",
        "The port is funded by tolls",
        "The channel silts up",
        "Tom Reyes succeeded Orla Finn",
        "The cannery chairs the board",
    ],
)
def test_the_same_words_with_another_meaning_are_left_to_the_judge(sentence):
    assert claim(f"{sentence} [E1].", PORT).finding == "open"


@pytest.mark.parametrize(
    ("text", "finding"),
    [
        ("## Fiscal 2023\n\nRevenue was $89.5 billion [E1].", "confirmed"),
        ("## Fiscal 2023\n\nRevenue was $94.9 billion [E1].", "open"),
        ("## Fiscal 2023\n\nRevenue was $94.9 billion in 2024 [E1].", "confirmed"),
        ("## 2022 and 2023\n\nRevenue was $89.5 billion [E1].", "open"),
        ("Net income was $23.0 billion in 2023 [E1]. Revenue was $89.5 billion [E1].", "confirmed"),
        ("Net income was $23.0 billion in 2023 [E1].\n\nRevenue was $89.5 billion [E1].", "open"),
        ("Revenue was $94.9 billion in 2024 [E1]. It grew 6.1% [E1].", "confirmed"),
        ("Net income was $14.7 billion in 2024 [E1]. It grew 6.1% [E1].", "open"),
        ("Net income was $14.7 billion in 2024 [E1]. It was $89.5 billion in 2023 [E1].", "open"),
    ],
)
def test_a_heading_or_the_sentence_before_gives_the_period_and_the_subject(text, finding):
    assert claim(text).finding == finding


def test_a_figure_that_may_be_a_sum_of_a_sentences_figures_is_not_contradicted():
    gate = gate_for(
        "We opened 25 new stores in small rural towns. We opened 40 new stores in cities."
    )
    assert claim("The company opened 65 new stores [E1].", gate).finding == "open"
    assert claim("The company opened 45 new stores in cities [E1].", gate).right == "40"


def test_a_table_with_no_scale_takes_that_of_the_same_figure_elsewhere():
    table = "| | 2024 | 2023 |\n|---|---|---|\n| Revenue | $8,412 | $7,930 |\n| Rent | 604 | 578 |"

    def finding(scale, other, url="file:///a"):
        passages = [Passage(key="E1", url="file:///a", text=table)]
        gate = Gate([*passages, Passage(key="E2", url=url, text=other)])
        return claim(f"Rent was $604 {scale} in 2024 [E1].", gate).finding

    assert finding("million", "Revenue was $8.41 billion in 2024.") == "confirmed"
    assert finding("million", "Revenue was $8.4 billion in 2024.") == "confirmed"
    assert finding("thousand", "Revenue was $8.41 billion in 2024.") == "contradicted"
    assert finding("million", "Debt was $8.41 billion in 2024.") == "open"
    assert finding("million", "Revenue was $8.41 billion in 2021.") == "open"
    assert finding("million", "Revenue was $8.41 billion in 2024.", "file:///b") == "open"


@pytest.mark.parametrize(
    ("source", "true", "false"),
    [
        (
            "Fees were $139 million for the nine months ended June 30, 2024, compared with $131 "
            "million for the nine months ended June 30, 2023, an increase of 6%.",
            "Fees rose 6% in the nine months ended June 30, 2024",
            "Fees rose 8% in the nine months ended June 30, 2024",
        ),
        (
            "Deposits decreased 3.8% to $1.25 billion, compared to $1.30 billion at June 30, 2023.",
            "Deposits fell 3.8% in 2024",
            "Deposits rose 3.8% in 2024",
        ),
        (
            "Prepaid rent was $87 million, a 14%, or $10.5 million, increase over last year.",
            "Prepaid rent rose 14%",
            "Prepaid rent fell 14%",
        ),
        (
            "Results for 2024. Tolls decreased 13.8%.",
            "Tolls fell 13.8%",
            "Tolls fell 18.3% in 2024",
        ),
        (
            "Change in royalties, 2022 to 2023: $350 million",
            "Royalties rose by $350 million in 2023",
            "Royalties rose by $530 million in 2023",
        ),
        (
            "Under the settlement agreement, signed in Oslo once both boards had met, we made a "
            "cash payment of $229,000 to the former owners of the mill.",
            "The company made a cash payment of $229,000 to the mill's former owners",
            "The company made a cash payment of $300,000 to the mill's former owners",
        ),
        (
            "(in millions)\n| 2024 | 2023 | Change |\n| Sales | $ | 693 | $ | 875 | (20.8 | %) |\n"
            "| Margin | 16.8 | % | 18.1 | % | -130 | bps |",
            "Sales fell by $182 million in 2024",
            "Sales fell by $128 million in 2024",
        ),
        (
            "(in millions)\n| | As ofMarch 31, 2024 | As ofDecember 31, 2023 |\n"
            "| Loans | 96 | 91 |",
            "Loans rose by $5 million from December 31, 2023 to March 31, 2024",
            "Loans fell by $5 million from December 31, 2023 to March 31, 2024",
        ),
    ],
)
def test_a_filings_ways_of_putting_it(source, true, false):
    gate = gate_for(source)
    assert claim(f"{true} [E1].", gate).finding == "confirmed"
    assert claim(f"{false} [E1].", gate).finding == "contradicted"


@pytest.mark.parametrize(
    ("sentence", "finding"),
    [
        ("Statutory levies were $4,312 million in 2024", "confirmed"),
        ("Harbour dues were $1,207 million in 2024", "confirmed"),
        ("Statutory levies in Norway were $4,312 million in 2024", "open"),
        ("Deferred levies were $4,312 million in 2024", "open"),
        ("Pilot levies were $4,312 million in 2024", "open"),
        ("Pilot fees were $902 million in 2024", "open"),
    ],
)
def test_a_word_more_or_less_matters_only_if_it_could_mean_another_figure(sentence, finding):
    gate = gate_for(
        "(in millions)\n| | 2024 |\n|---|---|\n| Levies | $4,312 |\n"
        "| Harbour dues billed | 1,207 |\n"
        "| Pilot fees, river | 902 |\n| Pilot fees, sea | 377 |\n\n"
        "The levies are statutory. Some are deferred, and some arise in Norway."
    )
    assert claim(f"{sentence} [E1].", gate).finding == finding


VOTES = """| Name | Votes For | Votes Against |
|---|---|---|
| Ann Lee | 54,484,293 | 16,105,005 |
| Bo Ek | 60,100,200 | 1,215,788 |"""
ONE_VOTE = "| Votes For | Votes Against |\n|---|---|\n| 57,172,731 | 13,324,080 |"
REGIONS = """(in thousands)
| Assets | 2019 | 2018 |
|---|---|---|
| United States | $933,054 | $784,469 |
| Total | 1,059,077 | 902,547 |"""
CREDITS = """In 2022, we claimed $11 million of energy credits.
In 2023, we had $3 million of energy credits."""
CHANGES = """(in thousands)
| | 2019 | 2018 | 2017 |
|---|---|---|---|
| Net income | $542 | $(762) | $100 |
| Change in rent | 2,682 | 34,874 | 11 |
| Cash and cash equivalents | 600 | 800 | 900 |
| Fees | 40 | 40 | 38 |"""
CHANNELS = """| | 2019 | 2017 |
|---|---|---|
| | (As percentage of net revenues) | (As percentage of net revenues) |
| OEM | 70% | 66% |
| Distribution | 30 | 34 |"""
DUE = """(in thousands)
| | Total | 1-3 years | 3-5 years | Later |
|---|---|---|---|---|
| Purchase obligations | $97,219 | $71,975 | $7,595 | $17,649 |"""


@pytest.mark.parametrize(
    ("source", "sentence", "finding"),
    [
        (VOTES, "Ann Lee had 16,105,005 votes against", "confirmed"),
        (VOTES, "Ann Lee had 16,105,005 votes for", "open"),
        (VOTES, "Votes against Ann Lee were 54,484,293", "open"),
        (ONE_VOTE, "There were 57,172,731 votes for", "confirmed"),
        (ONE_VOTE, "There were 57,172,731 votes against", "open"),
        (REGIONS, "Assets in the United States grew 18.94% in 2019", "confirmed"),
        (CREDITS, "Energy credits fell 72.7% in 2023", "confirmed"),
        (CREDITS, "Energy credits rose 72.7% in 2023", "open"),
        (CREDITS, "Film credits fell 72.7% in 2023", "open"),
        (CHANGES, "Cash was $600 thousand in 2019", "confirmed"),
        (CHANGES, "Cash was $800 thousand in 2019", "open"),
        (CHANGES, "Cash and cash equivalents were 25% less than in 2018", "confirmed"),
        (CHANGES, "Cash and cash equivalents were 25% more than in 2018", "contradicted"),
        (CHANGES, "Average fees in 2018 and 2019 were $40 thousand", "confirmed"),
        (CHANGES, "The change in net income in 2019 was -171.1%", "open"),
        (CHANGES, "The change in rent from 2017 to 2019 was $37,556 thousand", "open"),
        (CHANGES, "The change in cash and cash equivalents in 2019 was 25%", "open"),
        (CHANNELS, "The change in OEM net revenues from 2017 to 2019 is 4%", "confirmed"),
        (CHANNELS, "The change in OEM net revenues from 2017 to 2019 is 40%", "open"),
        (DUE, "Total purchase obligations due within 5 years are $79,570 thousand", "open"),
        (DUE, "Total purchase obligations are $79,570 thousand", "contradicted"),
    ],
)
def test_code_settles_only_what_the_words_pin_down(source, sentence, finding):
    assert claim(f"{sentence} [E1].", gate_for(source)).finding == finding


REPORT = gate_for(
    "Future lease payments have not been reduced by sublease rentals of $290 million. "
    "In 2017, Norvik recorded an expense of $231 million for its share of the assessments on the "
    "insurer Penrose. We had $12.9 billion in cash, $5.4 billion of which was held by the parent. "
    "Markets revenue was $7.0 billion, up 11%. Banking revenue was $4.2 billion, up 29%. "
    "Loans that are 90 or more days past due and insured by agencies were $215 million. "
    "Despite a loss on swaps, we had a gain of $36 million on hedges."
)


@pytest.mark.parametrize(
    ("true", "twisted"),
    [
        (
            "Future lease payments have not been reduced by rentals of $290 million",
            "Future lease payments have been reduced by rentals of $290 million",
        ),
        (
            "Norvik recorded an expense of $231 million for its share of assessments on Penrose",
            "Penrose recorded an expense of $231 million for its share of assessments on Norvik",
        ),
        (
            "It had $12.9 billion in cash, $5.4 billion of which was held by the parent",
            "It had $5.4 billion in cash, $12.9 billion of which was held by the parent",
        ),
        (
            "Banking revenue reached $4.2 billion, up 29%",
            "Banking revenue was $4.2 billion, up 11%",
        ),
        (
            "Loans that are 90 or more days past due and insured by agencies came to $215 million",
            "Loans that are 90 or less days past due and insured by agencies came to $215 million",
        ),
        ("The gain on hedges was $36 million", "There was a loss of $36 million on hedges"),
    ],
)
def test_a_sources_own_words_with_their_sense_twisted_are_not_confirmed(true, twisted):
    assert claim(f"{true} [E1].", REPORT).finding == "confirmed"
    assert claim(f"{twisted} [E1].", REPORT).finding != "confirmed"
