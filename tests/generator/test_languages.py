"""Headings and fixed phrases follow the question's language."""

import string
import tomllib
from dataclasses import replace
from importlib.resources import files

import pytest

from deep_inquire.generator.language import choose_language
from deep_inquire.types.evidence import Passage
from deep_inquire.types.writing import Brief
from tests.generator.briefs import annual_report, keyed, write
from tests.rig import FAST, Rig


@pytest.mark.parametrize(
    ("question", "code"),
    [
        ("What was Toyota's revenue in 2024?", "en"),
        ("AAPL EPS", "en"),
        ("How is the de facto ban on El Niño data going in São Paulo?", "en"),
        ("苹果公司2024年的收入是多少？", "zh"),
        ("トヨタの2024年の売上高はいくらですか", "ja"),
        ("¿Cuáles fueron los ingresos de Apple en 2024?", "es"),
        ("Quel est le chiffre d'affaires de Renault en 2024 ?", "fr"),
        ("Wie hoch war der Umsatz von Siemens im Jahr 2024?", "de"),
        ("Qual foi a receita da Petrobras em 2024?", "pt"),
    ],
)
def test_the_language_is_the_questions(question, code):
    assert choose_language(question).code == code


@pytest.mark.parametrize("asked_for", ["de", "German", "deutsch", "de-AT"])
async def test_a_language_can_be_asked_for(asked_for):
    run = await write(annual_report("What were net sales?", language=asked_for))

    assert "## Antwort" in run.markdown and "## Quellen" in run.markdown


async def test_a_chinese_question_gets_a_chinese_report():
    text = "公司成立于杭州。公司2024年的收入为52亿元，同比增长8%。员工喜欢喝茶。"
    passages = keyed(Passage(text=text, url="https://a.example/", title="年报"))

    run = await write(Brief(question="公司2024年的收入是多少？", passages=passages))

    assert run.section("回答").startswith("- “公司2024年的收入为52亿元，同比增长8%。” [1]")
    assert "喝茶" not in run.markdown


async def test_the_model_is_told_a_language_that_has_no_phrases():
    brief = replace(annual_report("What were net sales?"), language="Italian")
    with Rig(profile=FAST) as rig:
        run = await write(brief, rig)

    assert all("in Italian" in r.prompt for r in rig.log if r.kind == "llm" and not r.note)
    assert "## Sources" in run.markdown


def test_every_language_has_every_phrase_with_the_same_blanks():
    def blanks(file):
        phrases = tomllib.loads(file.read_text("utf-8"))["phrases"]
        return {
            name: {field for _, field, _, _ in string.Formatter().parse(text) if field}
            for name, text in phrases.items()
        }

    found = {f.name: blanks(f) for f in (files("deep_inquire.generator") / "phrases").iterdir()}

    assert len(found) >= 7
    assert found == dict.fromkeys(found, found["en.toml"])
