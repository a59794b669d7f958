from datetime import date
from decimal import Decimal

from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure, Period
from deep_inquire.verify.gate.checking import Gate
from deep_inquire.verify.gate.marks import marked
from deep_inquire.verify.gate.stream import segments_of

STATEMENT = """Statements of operations
(In millions, except per share amounts)
| | 2024 | 2023 |
|---|---|---|
| Net sales: | | |
| Products | $69,958 | $67,184 |
| Services | 24,972 | 22,314 |
| Total net sales | 94,930 | 89,498 |
| Cost of sales: | | |
| Products | 44,566 | 42,586 |
| Services | 6,485 | 6,485 |
| Total cost of sales | 51,051 | 49,071 |
| Other income (loss) | (269) | 29 |
| Net income | 14,736 | 22,956 |
| Diluted earnings per share | $0.97 | $1.46 |"""
NEWS = (
    "Contoso's revenue rose 16% to $65.6 billion in 2024, up from $56.5 billion in 2023. "
    "Fabrikam's net income fell 7% to $3.1 billion in 2024. Contoso had 228,000 employees. "
    'Its chief executive said that "demand for cloud services outstrips our capacity". '
    "It is false that the board plans a merger."
)
PASSAGES = [
    Passage(
        key="E1", url="file:///k.pdf", title="Northwind 10-K", text=STATEMENT, origin="document"
    ),
    Passage(key="E2", url="https://news.example/a", title="Results", text=NEWS),
    Passage(
        key="E3",
        url="https://cn.example/b",
        text="公司2024年营收为1,234亿元，同比下降5.2%。2023年营收为1,302亿元。",
    ),
]
Q4 = Period(start=date(2025, 6, 29), end=date(2025, 9, 27), label="Q4 FY2025")
Q3 = Period(start=date(2025, 3, 30), end=date(2025, 6, 28), label="Q3 FY2025")


def figure(
    key, value, metric="revenue", period=Q4, unit="USD", entity="Tailspin Inc.", ticker="TSPN"
):
    return Figure(
        id=key,
        key=key,
        value=Decimal(value),
        unit=unit,
        entity=entity,
        aliases=(ticker,),
        metric=metric,
        period=period,
    )


FIGURES = [
    figure("F1", "102466000000"),
    figure("F2", "94036000000", period=Q3),
    figure("F3", "-7.9412", "revenue_growth_yoy", unit="%"),
    figure("F4", "77673000000", entity="Wingtip Corp", ticker="WNGT"),
]
GATE = Gate(PASSAGES, FIGURES, question="Did Tailspin's revenue pass $90 billion?")


def checked(text, gate=GATE):
    return [gate.check(segment) for segment in segments_of(text)]


def claim(text, gate=GATE):
    return checked(text, gate)[-1].claim


def shown(text, **options):
    return "".join(marked(each, **options) for each in checked(text))
