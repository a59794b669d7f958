import json

import pytest

from deep_inquire.processor.documents import scan_documents
from deep_inquire.processor.extract import Unreadable
from deep_inquire.settings import Settings
from deep_inquire.types.documents import Table
from deep_inquire.types.publications import Author, Publication
from tests.reading.files import read

TITLE = "Sediment transport in tidal rivers"
PAPER = Publication(
    title=TITLE,
    authors=(Author("van der Berg", "Ada"), Author("Müller", "Jörg")),
    year=2021,
    kind="article-journal",
    venue="Journal of Rivers",
    volume="12",
    issue="3",
    pages="45–67",
    doi="10.5555/riv_21.7",
)
BIB = r"""Saved by hand.
@String{jr = "Journal"}
@ARTICLE{berg, AUTHOR = {Ada van der Berg and
    M{\"u}ller, J\"{o}rg}, Title = "{S}ediment transport in tidal rivers",
  journal = JR # " of " # {Rivers}, year = 2021, volume = 12, number = {3}, pages = {45--67},
  doi = {https://doi.org/10.5555/RIV\_21.7}, abstract = {Silt rose 12% & sand fell.},
}
"""
RIS = """Provider: a publisher

TY  - JOUR
AU  - van der Berg, Ada
AU – Müller,Jörg
T1  - Sediment transport
in tidal rivers
JO  - Journal of Rivers
PY  - 2021/03/01/
VL  - 12
IS  - 3
SP  - 45
EP  - 67
DO  - doi:10.5555/riv_21.7
AB  - Silt rose 12% & sand fell.
"""
JATS = """<?xml version="1.0"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS v1.2//EN" "JATS-archivearticle1.dtd">
<article><front><journal-meta><journal-title>Journal of Rivers</journal-title></journal-meta>
<article-meta><article-id pub-id-type="doi">10.5555/riv_21.7</article-id>
<title-group><article-title>Sediment transport in <italic>tidal</italic> rivers</article-title>
</title-group><contrib-group>
<contrib contrib-type="author"><name><surname>van der Berg</surname><given-names>Ada</given-names>
</name></contrib><contrib contrib-type="author"><name><surname>M&uuml;ller</surname>
<given-names>Jörg</given-names></name></contrib>
<contrib contrib-type="editor"><name><surname>Neil</surname></name></contrib></contrib-group>
<pub-date pub-type="epub"><year>2020</year></pub-date>
<pub-date pub-type="ppub"><year>2021</year></pub-date>
<volume>12</volume><issue>3</issue><fpage>45</fpage><lpage>67</lpage>
<abstract><p>Silt rose 12% &amp; sand fell.</p></abstract></article-meta></front>
<body><sec><title>Results</title><p>Loads reached 40<xref ref-type="bibr">7</xref>.</p>
<table-wrap><table><tr><th>River</th><th>Load</th></tr><tr><td>Elbe</td><td>412</td></tr></table>
</table-wrap></sec></body><back><ref-list><ref>Another work</ref></ref-list></back></article>"""
TAGS = {
    "title": TITLE,
    "author": "van der Berg, Ada; Müller, Jörg",
    "publication_date": "2021/03",
    "journal_title": "Journal of Rivers",
    "volume": 12,
    "issue": 3,
    "firstpage": 45,
    "lastpage": 67,
    "doi": PAPER.doi,
}
HTML = "".join(f'<meta name="citation_{name}" content="{value}">' for name, value in TAGS.items())
HTML = f"<html><head>{HTML}</head><body><p>Silt rose 12% &amp; sand fell.</p></body></html>"


@pytest.mark.parametrize(
    ("name", "content"), [("a.bib", BIB), ("a.RIS", RIS), ("a.nxml", JATS), ("a.html", HTML)]
)
def test_each_format_gives_the_same_record(name, content):
    document = read(name, content.replace("\n", "\r\n"))

    (record,) = document.listed or [document.publication]
    assert vars(record) | {"entry": ""} == vars(PAPER)
    assert "Silt rose 12% & sand fell." in document.text


def test_jats_is_found_among_a_folders_xml_and_keeps_its_sections_and_tables(tmp_path):
    (tmp_path / "work/paper.xml").write_text(JATS)
    (tmp_path / "work/pom.xml").write_text("<project/>")
    refs, _ = scan_documents([str(tmp_path / "work")], Settings())
    assert [ref.name for ref in refs] == ["paper.xml"]

    text = read("paper.xml", JATS).text
    assert "## Results\n\nLoads reached 40 (7).\n\n| River | Load |" in text
    assert "Another work" not in text


def test_a_broken_entry_is_named_and_costs_only_itself():
    more = "@book{cut, title = {Half\n@misc{berg, title={Notes}, author={{Norvik, Inc.} and others}"
    document = read("a.bib", f"{BIB}{more}, journal = elsewhere, eprint = {{2101.00001v2}}}}")

    assert document.unread == "the entry on line 8 is broken"
    assert document.listed[1] == Publication(
        title="Notes",
        authors=(Author("Norvik, Inc."),),
        more_authors=True,
        arxiv="2101.00001",
        preprint=True,
        entry="Notes",
    )


def test_latex_is_read_as_it_prints():
    document = read(
        "a.tex",
        r"""\documentclass{article} \newcommand{\sites}{412}
        \title{Sediment transport in tidal rivers\thanks{Funded.}} \date{\today}
        \author{Ada van der Berg$^{1}$ \\ and J\"org M\"uller\footnote{Kiel} \\ Kiel University}
        \begin{document} \maketitle \section{Results}\label{s}
        We sampled \sites{} sites, % not 500
        and silt rose 12\% to \SI{5}{mg}~\citep[p.~2]{neil}. \iffalse It fell. \fi
        \begin{table}\resizebox{1cm}{!}{\begin{tabular}{lrr} & \multicolumn{2}{c}{Load} \\
        River & 2020 & 2021 \\ \hline Elbe & 7 & 9 \\ \end{tabular}}\end{table}
        \end{document} Old notes.""",
    )

    assert document.publication == Publication(title=TITLE, authors=PAPER.authors)
    assert "## Results\n\nWe sampled 412 sites, and silt rose 12% to 5 mg (neil)." in document.text
    assert not any(words in document.text for words in ("500", "fell", "Old notes", "Funded"))
    (table,) = (block for block in document.blocks if isinstance(block, Table))
    assert table.markdown == "Load\n| River | 2020 | 2021 |\n| --- | --- | --- |\n| Elbe | 7 | 9 |"


def test_authors_that_latex_only_spaces_apart_are_two():
    source = r"\title{Silt} \author{\hfill Ada Berg \hfill Tam Neil \hfill \\ Kiel University} So."
    assert read("a.tex", source).author == "Ada Berg; Tam Neil"


def test_a_notebook_gives_its_prose_code_and_results():
    table = "<table><tr><th>River</th><th>Load</th></tr><tr><td>Elbe</td><td>412</td></tr></table>"
    outputs = [
        {"output_type": "stream", "text": ["mean ", "\x1b[31m3.5\n"]},
        {"output_type": "execute_result", "data": {"text/html": table, "text/plain": "Elbe 412"}},
        {"output_type": "display_data", "data": {"image/png": "AAAA", "text/plain": "<Figure>"}},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Loads\n", "By *river*."]},
        {"cell_type": "code", "source": "loads.mean()", "outputs": outputs},
    ]
    document = read("a.ipynb", json.dumps({"cells": cells}))

    assert document.title == "Loads"
    assert document.text.split("\n\n")[1:] == [
        *("By river.", "loads.mean()", "mean 3.5"),
        "| River | Load |\n| --- | --- |\n| Elbe | 412 |",
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.bib", "Only words.", "no entries"),
        ("a.ris", "PT J\nAU Berg", "no entries"),
        ("a.ipynb", '{"cells": [', "JSON is broken"),
        ("a.ipynb", '{"worksheets": []}', "format 4"),
        ("a.nxml", JATS[:-20], "XML is broken"),
        ("a.tex", "{" * 2000, "nested too deeply"),
        ("a.tex", "x " * 500_001, "over the limit of 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_the_cause(name, content, cause):
    with pytest.raises(Unreadable, match=cause):
        read(name, content)
