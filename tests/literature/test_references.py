import json
from dataclasses import replace

import pytest
import rispy

from deep_inquire import Passage, research
from deep_inquire.blocks.building import cite, paragraph
from deep_inquire.export.formats import export
from deep_inquire.facts.publications import is_one_work, record_for, stated
from deep_inquire.generator.material import Material
from deep_inquire.generator.model.prompting import evidence_line
from deep_inquire.types.publications import Author, Publication
from deep_inquire.types.writing import Brief, Citation
from deep_inquire.verify.audit.links import read_report
from tests.export.reports import page, report_of
from tests.literature.test_formats import BIB, PAPER, TITLE
from tests.reading.files import pdf, read

PREPRINT = Publication(title=TITLE.upper(), authors=PAPER.authors[:1], year=2019, preprint=True)
DOI = "https://doi.org/10.5555/riv_21.7"


def own(name, **details):
    return Passage(text="Words.", url=f"file:///{name}", origin="document", **details)


def citing(*keys):
    return [paragraph("It is so ", cite(*some.split()), ".") for some in keys]


def test_twelve_pages_of_a_manual_are_one_reference():
    pages = [own("manual.pdf", title="Manual", page=number) for number in range(1, 14)]
    report = report_of(citing("E12 E2", *(f"E{n}" for n in range(1, 13))), *pages)

    assert report.markdown.startswith("It is so [1, pp. 2, 12].\n\nIt is so [1, p. 1].")
    listed = ", ".join(map(str, range(1, 13)))
    assert report.markdown.endswith(f"## Sources\n\n1. Manual, pp. {listed} · manual.pdf\n")
    assert export(report, "md", "ieee").decode().count("Manual") == 1
    assert export(report, "ris").count(b"TY  - ") == 1


def test_a_report_that_numbers_each_page_still_exports_with_its_pages():
    report = report_of(citing("E1", "E2"), page("Tides", page=4), page("Tides", page=9))
    blocks = [
        replace(block, line=(replace(block.line[1], numbers=(number,), locators=()),))
        for number, block in enumerate(report.blocks[:2], 1)
    ]
    citations = tuple(Citation(number=n, keys=(f"E{n}",)) for n in (1, 2))
    stored = replace(report, blocks=tuple(blocks), citations=citations)

    assert "(“Tides,” n.d., p. 9)" in export(stored, "md", "apa").decode()
    assert "*example.org*, p. 9." in export(stored, "md", "ieee").decode()


def test_check_reads_a_citation_with_pages():
    report = report_of(citing("E1 E2"), page("Tides", page=4), page("Tides", page=9))
    assert "[p. 9](https://example.org/tides#page=9)" in report.markdown
    (cited,) = read_report(report.markdown)
    assert (cited.segment.body, cited.urls) == ("It is so.", ("https://example.org/tides",))


def test_a_preprint_and_its_retracted_paper_are_one_work_marked_wherever_it_is_cited():
    draft = own("draft.pdf", page=3, publication=PREPRINT)
    paper = own("paper.pdf", page=5, publication=replace(PAPER, retracted=True))
    report = report_of(citing("E1", "E1 E2"), draft, paper)

    assert report.markdown.splitlines()[::2] == [
        "It is so [1, draft.pdf, preprint, p. 3, retracted].",
        "It is so [1, p. 5; draft.pdf, preprint, p. 3, retracted].",
        "## Sources",
        f"1. {TITLE}, p. 5 · **retracted** · Ada van der Berg, Jörg Müller · Journal of Rivers 12, "
        f"45–67, 2021 · [doi:10.5555/riv_21.7]({DOI}) · paper.pdf · draft.pdf, p. 3",
    ]
    apa = export(report, "md", "apa").decode()
    assert "(van der Berg & Müller, 2021, draft.pdf, preprint, p. 3, retracted)" in apa
    for format in ("ris", "csl", "bibtex"):
        assert export(report, format).decode().count(f"RETRACTED: {TITLE}") == 1
    assert ">1, draft.pdf, preprint, p. 3, retracted</button>" in export(report, "html").decode()
    material = Material(Brief(question="Why?", passages=report.evidence))
    assert "was retracted" in evidence_line(material, "E1")


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        (PREPRINT, True),
        (Publication(doi=PAPER.doi), True),
        (replace(PAPER, doi="", year=2015), False),  # an earlier edition
        (replace(PAPER, doi="10.5555/other"), False),
        (replace(PREPRINT, authors=(Author("Neil", "Tam"),)), False),
        (replace(PAPER, title="Ice on lakes", authors=(Author("Neil", "Tam"),)), False),
    ],
)
def test_which_records_are_of_one_work(other, is_same):
    assert is_one_work(PAPER, other) is is_one_work(other, PAPER) is is_same


def test_two_entries_that_both_fit_say_nothing_and_a_notice_is_not_retracted():
    assert record_for(Publication(title=TITLE), [PAPER]) == PAPER
    assert record_for(Publication(title=TITLE), [PAPER, replace(PAPER, doi="", year=2015)]) is None
    marked = stated(title=f"RETRACTED ARTICLE: {TITLE}")
    assert marked == Publication(title=TITLE, retracted=True)
    assert not stated(title=f"Retraction: {TITLE}").retracted


@pytest.mark.parametrize(
    ("style", "entry"),
    [
        (
            "apa",
            f"van der Berg, A., & Müller, J. (2021). {TITLE}. *Journal of Rivers*, *12*(3), 45–67. "
            f"<{DOI}>",
        ),
        (
            "chicago",
            f"van der Berg, Ada, and Jörg Müller. 2021. “{TITLE}.” *Journal of Rivers* 12 (3): "
            f"45–67. <{DOI}>.",
        ),
        (
            "mla",
            f"van der Berg, Ada, and Jörg Müller. “{TITLE}.” *Journal of Rivers*, vol. 12, no. 3, "
            f"2021, pp. 45–67, <{DOI}>.",
        ),
        (
            "ieee",
            f"A. van der Berg and J. Müller, “{TITLE},” *Journal of Rivers*, vol. 12, no. 3, "
            "pp. 45–67, 2021, doi: 10.5555/riv_21.7.",
        ),
    ],
)
def test_an_article_in_each_style(style, entry):
    report = report_of(citing("E1"), own("paper.pdf", publication=PAPER))
    assert export(report, "md", style).decode().strip().endswith(entry)


@pytest.mark.parametrize(("format", "name"), [("ris", "a.ris"), ("bibtex", "a.bib")])
def test_an_exported_record_reads_back_whole(format, name):
    report = report_of(citing("E1"), own("paper.pdf", publication=PAPER))
    assert read(name, export(report, format)).listed == (replace(PAPER, entry=TITLE),)


def test_a_title_cannot_add_a_field_to_ris():
    report = report_of(citing("E1"), page("Tides", url="https://example.org/t"))
    passage = replace(report.evidence[0], title="Tides\nER  - \nTY  - BOOK\nAU  - Nobody")
    (entry,) = rispy.loads(export(replace(report, evidence=(passage,)), "ris").decode())
    assert entry["type_of_reference"] == "ELEC" and "authors" not in entry


def test_from_a_folder_of_papers_to_a_file_for_zotero(tmp_path, cli):
    folder = tmp_path / "papers"
    folder.mkdir()
    for name, title, names, words in (
        ("a.pdf", TITLE, "Ada van der Berg and Jörg Müller", "Silt in tidal rivers rose by 12%."),
        ("b.pdf", "Silt and ice", "Tam Neil and Wei Chen", "Silt in tidal rivers slows under ice."),
    ):
        source = f"#text(18pt)[{title}]\n\n{names}\n\n*Abstract*\n\n{words}"
        (folder / name).write_bytes(pdf(source))
    listed = "@book{o, title={Estuaries}, author={Li Okafor}, year=1999, abstract={Silt in tidal"
    (folder / "library.bib").write_text(f"{BIB}{listed} rivers settles at slack water.}}}}")

    report = research("What happens to silt in tidal rivers?", docs=[str(folder)], no_web=True)
    assert cli("show", report.id, "-o", "refs.csl.json").returncode == 0

    items = {item["id"]: item for item in json.loads((tmp_path / "work/refs.csl.json").read_text())}
    assert set(items) == {"vanderberg2021sediment", "neil-silt", "okafor1999estuaries"}
    assert items["vanderberg2021sediment"]["DOI"] == PAPER.doi
    assert items["neil-silt"] == {  # the day that its file was made is not its year
        "id": "neil-silt",
        "type": "document",
        "title": "Silt and ice",
        "author": [{"family": "Neil", "given": "Tam"}, {"family": "Chen", "given": "Wei"}],
    }
    assert len(report.citations) == len(rispy.loads(export(report, "ris").decode())) == 3
