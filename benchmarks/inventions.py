"""Whole reports from a test model that invents something in a fifth of its sentences.

python -m benchmarks.inventions DATA_FOLDER
"""

import asyncio
import os
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.table_claims import LAYOUTS, cases, tables
from deep_inquire.generator.writer import Writer
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Passage
from deep_inquire.types.writing import Brief
from tests.rig import Reply, Rig

REPORTS = 20
LINKS = [
    "[a note](https://invented.example/n)",
    "![chart](//invented.example/c.png)",
    "<https://invented.example/n>",
    "www.invented.example/n",
    '<a href="https://invented.example">a note</a>',
]


def inventor(made, rng, invented):
    """A responder. It adds to `invented` the kind and the telltale words of each invention."""
    true = [sentence for kind, sentence in made if kind == "true"]
    false = [sentence for kind, sentence in made if kind in ("digit", "year", "row")]

    def sentence():
        text = rng.choice(true).removesuffix(".")
        if rng.random() >= 0.2:
            return f"{text} [E1]."
        kind = rng.choice(["figure", "key", "link"])
        if kind == "link":
            invented.add((kind, "invented.example"))
            return f"{text} {rng.choice(LINKS)} [E1]."
        story = f"Auditors in {rng.choice(['Lyon', 'Perth', 'Quito'])} resigned over the accounts"
        text = story if kind == "key" else rng.choice(false).removesuffix(".")
        invented.add((kind, text))
        return f"{text} [{'E404' if kind == 'key' else 'E1'}]."

    def respond(chat):
        count = max(3, (chat.words or 100) // 15)
        return None if chat.schema else Reply(" ".join(sentence() for _ in range(count)))

    return respond


async def write(context, power, respond):
    unit = {3: "thousands", 6: "millions", 9: "billions"}[power]
    table = "\n".join([f"(in {unit})", *LAYOUTS["markdown"](context["table"])])
    passage = Passage(key="E1", url="https://filings.example/a", title="Annual report", text=table)
    with Rig(respond) as rig, tempfile.TemporaryDirectory() as home:
        os.environ.update(rig.env(), DEEP_INQUIRE_HOME=home)
        writer = Writer(Settings())
        brief = Brief(question=context["question"], passages=(passage,))
        chunks = [written.chunk async for written in writer.write(brief) if written.chunk]
        await writer.aclose()
    return "".join(chunk.content for chunk in chunks)


async def main(folder):
    rng = random.Random(0)
    made, shown, unmarked = Counter(), Counter(), Counter()
    for context, cells, power, symbol in list(tables(folder))[:REPORTS]:
        invented = set()
        respond = inventor(list(cases(cells, power, symbol, rng)), rng, invented)
        text = await write(context, power, respond)
        for kind, words in invented:
            # A link may not be there at all, marked or not.
            endings = (
                [""] * text.count(words)
                if kind == "link"
                else re.findall(re.escape(words) + r".*?\.(?!\w)( \[unverified\])?", text)
            )
            made[kind] += 1
            shown[kind] += bool(endings)
            if not all(endings):
                unmarked[kind] += 1
                print("unmarked:", words)
    for kind in sorted(made):
        print(f"{kind}: {made[kind]} invented, {shown[kind]} shown, {unmarked[kind]} unmarked")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
