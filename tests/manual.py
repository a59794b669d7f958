"""The code in the README and docs/, for tests to run."""

import re

from tests.environment import ROOT

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("agents/*/README.md")]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def commands(page):
    """Its shell lines, without comments and without `./run`, which only enters the environment."""
    lines = "".join(blocks(page, "sh")).splitlines()
    bare = (re.sub(r"\.?\./run |(?:^| +)# .*", "", line) for line in lines)
    return [line for line in bare if line]
