"""Small real files, made as the tests need them."""

import typst

STATEMENT = """
= Consolidated Statements of Cash Flows
(In millions)
#table(columns: (9cm, 2.5cm, 2.5cm), stroke: none, align: (left, right, right),
  [], [*{year}*], [*{before}*],
  [Net income], [\\$ 5,363], [\\$ 4,869],
  [Impairment#super(typographic: false)[1]], [], [75],
  [Purchases of property, plant and equipment], [({capex})], [(1,373)],
)
"""


def pdf(source):
    return typst.compile(source.encode())


def filing(company, year, capex):
    return pdf(
        f"FORM 10-K\n\nFor the fiscal year ended December 31, {year}\n\n{company}\n\n"
        "(Exact name of registrant as specified in its charter)\n#pagebreak()\n"
        "= Liquidity\nWe review capex each year, and capex is approved by the board.\n#pagebreak()"
        + STATEMENT.format(year=year, before=year - 1, capex=capex)
    )
