"""How often a report with no model quotes the page that answers a FinanceBench question.

python -m benchmarks.quoting DATA_FOLDER
"""

import asyncio
import json
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

from deep_inquire.processor.documents import DocumentIndex, read_document, scan_documents
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import DocumentRef
from deep_inquire.types.writing import Brief
from tests.generator.briefs import keyed, write

TOKEN_BUDGET = 4000


async def load(ref: DocumentRef) -> bytes:
    return read_document(ref)


async def measure(case: dict, folder: Path, settings: Settings) -> dict[str, float]:
    refs, _ = scan_documents([str(folder / case["pdf"])], settings)
    index, question = DocumentIndex(settings), case["question"]
    passages, _ = await index.search(question, refs, load, token_budget=TOKEN_BUDGET)
    started = time.process_time()
    run = await write(Brief(question=question, passages=keyed(*passages)))
    seconds = time.process_time() - started
    gold = {evidence["page"] + 1 for evidence in case["evidence"]}
    answer = run.section("Answer") if passages else ""
    return {
        "a gold page is in the evidence": any(passage.page in gold for passage in passages),
        "the report cites a gold page": not gold.isdisjoint(pages_cited(run.markdown)),
        "the answer cites a gold page": not gold.isdisjoint(pages_cited(answer)),
        "the first quotation is from one": not gold.isdisjoint(pages_cited(run.markdown)[:1]),
        "words in the answer": len(re.findall(r"\w\S*", answer)),
        "CPU seconds to write": seconds,
    }


def pages_cited(markdown):
    cited = re.findall(r"\[\d+, pp?\. ([\d, ]+)\]", markdown)
    return [int(page) for pages in cited for page in pages.split(",")]


async def main(data: Path) -> None:
    folder = data / "filings"
    lines = (folder / "questions.jsonl").read_text("utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if case["pdf"]]
    with tempfile.TemporaryDirectory() as home:
        results = [await measure(case, folder, Settings(home=home)) for case in cases]
    print(f"Means over {len(cases)} questions:")
    for name in results[0]:
        print(f"  {name:34} {statistics.mean(result[name] for result in results):.2f}")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
