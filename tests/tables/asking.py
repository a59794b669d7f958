import asyncio
from decimal import Decimal
from pathlib import Path

from deep_inquire.processor.documents import read_document, scan_documents
from deep_inquire.processor.tables.answering import answer_from_tables
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Query
from deep_inquire.types.table_rules import TableQuery

ORDERS = """Orders of the first half
,
Order ID,Date,Region,Customer,Units,Net sales,Discount
1001,2024-01-15,West,Acme,3,"$1,200.50",5%
1002,2024-02-20,west,Total Wine,1,$300.00,0%
1003,2024-03-02,West,Birch,2,n/a,10%
,,West total,,6,"$1,500.50",
1004,2024-03-18,East,Acme,5,$700.25,5%
1005,2024-04-30,East,Cobalt,4,($100.00),
1006,2024-06-11,East,Birch,4,$300.00,0%
,,East total,,13,$900.25,
Grand total,,,,19,"$2,400.75",
"""


def written(text, name="orders.csv"):
    Path(name).write_text(text, "utf-8")
    return Path(name).absolute()


def consult(question, *paths, rule=None, alone=True):
    """The reading node's reply."""
    refs, _ = scan_documents(list(map(str, paths)), Settings())
    query, asked = (
        Query(question=question, documents=tuple(refs)),
        TableQuery(rule=rule, alone=alone),
    )
    return asyncio.run(
        answer_from_tables(query, asked, lambda ref: asyncio.to_thread(read_document, ref))
    )


def given(evidence):
    """The value, or each by its name; the reason for none; or None if it is left to research."""
    values = {answer.entity: Decimal(answer.value) for answer in evidence.answers}
    return evidence.table.declined or (values[None] if list(values) == [None] else values or None)
