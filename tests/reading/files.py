"""Small real files, made as the tests need them."""

import io
import zipfile
from pathlib import Path

import typst

from deep_inquire.processor.extract import extract

CASES = Path(__file__).with_name("cases")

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


def read(name, content):
    return extract(content.encode() if isinstance(content, str) else content, url=f"file:///{name}")


def case(name):
    return read(name, (CASES / name).read_bytes())


def saved(file):
    buffer = io.BytesIO()
    file.save(buffer)
    return buffer.getvalue()


def edited(data, edit):
    """An Office file whose XML parts have passed through `edit`."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            part = old.read(name)
            new.writestr(name, edit(part.decode()) if name.endswith((".xml", ".rels")) else part)
    return buffer.getvalue()
