"""Processor time to export a usual report, and one ten times its size, in each format.

python -m benchmarks.exporting
"""

import time
from dataclasses import replace

from deep_inquire.blocks.building import cite, formula, heading, line, paragraph, table, with_lines
from deep_inquire.export.formats import FORMATS, export
from deep_inquire.types.blocks import Datum, ReportBlock
from deep_inquire.types.runs import Report
from tests.export.reports import report_of
from tests.generator.briefs import growth_figures, web_research

RUNS = 3
CASES = [*((format, "simple") for format in FORMATS), ("md", "apa"), ("md", "mla"), ("pdf", "apa")]


def report_times(scale: int) -> Report:
    """Words, sources, figures, charts and the rows of one table all grow with `scale`."""
    read = web_research(3, passages_each=8 * scale, sentences=4).passages
    passages = [replace(one, url=f"{one.url}/{n}", author="Ada Berg") for n, one in enumerate(read)]
    companies = [f"Company {n}" for n in range(2 * scale)]
    figures = growth_figures(companies, ("revenue", "net_income"), quarters=4)
    blocks = []
    for n, passage in enumerate(passages):
        blocks += [heading(passage.title)] * (n % 6 == 0)
        blocks.append(paragraph(passage.text[:-1], " ", cite(passage.key, f"E{n // 2 + 1}"), "."))
    rows = [[f.entity, f.metric, line(f"{f.value:,.1f} ", cite(f.key))] for f in figures]
    blocks.append(table(["Company", "Metric", "Value"], rows, "Results"))
    for company in companies[::2]:
        own = [f for f in figures if f.entity == company and f.metric == "revenue"]
        data = (Datum(series=company, period=f.period.label, value=f.value, text="") for f in own)
        title = line(company, " ", cite(*(f.key for f in own)))
        blocks.append(ReportBlock(kind="chart", line=title, data=tuple(data), unit="USD"))
    working = [formula(figure.latex) for figure in figures[::4] if figure.latex]
    return report_of(blocks, *passages, figures=figures, appendix=working)


def seconds(report: Report, format: str, style: str) -> float:
    taken = []
    for run in range(RUNS):
        # Typst remembers what it has laid out, so each run gets other words.
        blocks = (with_lines(b, lambda spans, n=run: line(f"{n} ", spans)) for b in report.blocks)
        fresh = replace(report, blocks=tuple(blocks))
        started = time.process_time()
        export(fresh, format, style)
        taken.append(time.process_time() - started)
    return min(taken)


def main() -> None:
    usual, large = report_times(1), report_times(10)
    for report in (usual, large):
        words, sources = len(report.markdown.split()), len(report.citations)
        print(f"{words} words, {sources} sources, {len(report.figures)} figures")
    for format, style in CASES:
        small, big = (seconds(report, format, style) * 1000 for report in (usual, large))
        print(f"{format:7}{style:8}{small:8.1f} ms{big:9.1f} ms{big / small:6.1f} times")


if __name__ == "__main__":
    main()
