"""The code in the README and docs/, for tests to run."""

import re

from tests.environment import ROOT

MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [*MANUAL, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("agents/*/README.md"))]


def sections(page):
    """Its text under each second-level heading, and under "" what comes before the first."""
    opening, *rest = re.split(r"(?m)^## (.+)\n", (ROOT / page).read_text())
    return {"": opening} | dict(zip(rest[::2], rest[1::2], strict=True))


def blocks(page, language, section=None):
    text = (ROOT / page).read_text() if section is None else sections(page)[section]
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def commands(page, section=None):
    """Its shell lines, without comments and without `./run`, which only enters the environment."""
    lines = "".join(blocks(page, "sh", section)).splitlines()
    bare = (re.sub(r"\.?\./run |(?:^| +)# .*", "", line) for line in lines)
    return [line for line in bare if line]
