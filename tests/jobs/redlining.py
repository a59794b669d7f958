"""Small filings to compare."""

from html import escape

from deep_inquire.generator.jobs.diff.spans import paragraphs_of
from deep_inquire.processor.jobs.diff.comparing import compare
from tests.reading.files import read

SUPPLY = (
    "We depend on one foundry for every chip that we sell.",
    "Our wafers come from a single plant in Tainan, and an earthquake there may halt deliveries. "
    "We hold about 12 weeks of stock. Qualifying another plant would take over a year.",
    "Shortages of substrates raised our costs, and our contracts allow us to pass them on.",
)
RIVALS = (
    "Larger rivals could undercut our prices.",
    "Three competitors have deeper pockets and older ties to the carmakers that buy our sensors. "
    "They bundle software with their parts, which wins them whole platforms.",
)
DEBT = (
    "Our debt limits what we can invest.",
    "The credit agreement caps capital spending and forbids dividends until leverage falls. "
    "A breach would let the lenders demand repayment at once.",
)
TARIFFS = (
    "New tariffs could make our exports unprofitable.",
    "Governments in Europe have proposed duties on imported electronics, and more are likely. "
    "We cannot move assembly quickly enough to avoid them.",
)


def risk(heading, *paragraphs):
    return f"<p><b><i>{escape(heading)}</i></b></p>" + prose(*paragraphs)


def prose(*paragraphs):
    return "".join(f"<p>{escape(text)}</p>" for text in paragraphs)


def table(*rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row.split("|")) for row in rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


def filing(year=2023, risks=(SUPPLY, RIVALS, DEBT), discussion="", company="Acme Corp"):
    cover = prose(
        "UNITED STATES SECURITIES AND EXCHANGE COMMISSION",
        "FORM 10-K",
        f"For the fiscal year ended December 31, {year}",
        company,
        "(Exact name of registrant as specified in its charter)",
    )
    factors = "".join(one if isinstance(one, str) else risk(*one) for one in risks)
    return (
        f"<html><body>{cover}<p><b>Item 1A. Risk Factors</b></p>{factors}"
        f"<p><b>Item 7. Management's Discussion and Analysis</b></p>{discussion}</body></html>"
    )


def compared(old, new, section="", suffix="html"):
    return compare(read(f"old.{suffix}", old), read(f"new.{suffix}", new), section)


def marked(edit):
    """As wdiff writes it."""
    forms = {"": "{}", "added": "{{+{}+}}", "removed": "[-{}-]"}
    lines = paragraphs_of(edit)
    return "\n".join("".join(forms[s.change].format(s.text) for s in line) for line in lines)


def ignored(comparison):
    return {count.name: count.times for count in comparison.redline.ignored if count.times}
