"""Reports made of given blocks, numbered and listed by the generator's own code."""

import io
import zipfile
from dataclasses import replace
from datetime import datetime

from lxml import etree

from deep_inquire import Passage, Report
from deep_inquire.blocks.building import heading
from deep_inquire.blocks.markdown import markdown
from deep_inquire.blocks.places import Places
from deep_inquire.export.formats import export
from deep_inquire.generator.language import choose_language
from deep_inquire.generator.report.citations import Bibliography

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def page(title, **details):
    url = f"https://example.org/{title.lower().replace(' ', '-')}"
    return Passage(text="Words.", title=title, **{"url": url, **details})


def report_of(blocks, *passages, question="What happened?", figures=(), appendix=()):
    """The passages are E1, E2 and so on."""
    passages = tuple(replace(one, key=f"E{n}") for n, one in enumerate(passages, 1))
    bibliography = Bibliography(Places(passages, figures), choose_language(question))
    body, citations = bibliography.numbered(blocks)
    if citations:
        body = (*body, replace(heading("Sources"), part="sources"), *bibliography.listing())
    working, _ = bibliography.numbered([replace(block, part="appendix") for block in appendix])
    return Report(
        id="abc",
        question=question,
        status="complete",
        created=datetime(2025, 9, 1),
        markdown=markdown(body)[:-1],
        blocks=(*body, *working),
        evidence=passages,
        figures=tuple(figures),
        citations=citations,
    )


def office_parts(report, format="docx", cite="simple"):
    with zipfile.ZipFile(io.BytesIO(export(report, format, cite))) as package:
        names = [name for name in package.namelist() if name.endswith((".xml", ".rels"))]
        return {name: etree.fromstring(package.read(name)) for name in names}


def find(element, path):
    return element.xpath(path, namespaces={"w": W[1:-1]})


def words(element):
    return "".join(find(element, ".//w:t/text()"))
