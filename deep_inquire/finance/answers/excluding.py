"""A figure without one of its parts: revenue excluding a product, a margin excluding credits."""

from dataclasses import replace

from deep_inquire.facts.metrics import Metric, catalogue
from deep_inquire.finance.answers.books import Books
from deep_inquire.finance.compute.expression import Incalculable
from deep_inquire.finance.compute.formulas import with_note
from deep_inquire.finance.compute.statements import computed
from deep_inquire.finance.providers.base import Line
from deep_inquire.types.requests import Asked, Frequency, Term


def line_excluding(asked: Asked, metric: Metric, books: Books, frequency: Frequency) -> Line:
    """Raises Incalculable unless it is plain how each part comes out."""
    term = asked.terms[0]
    if asked.formula or not term.metric:
        raise Incalculable("to take a part out of this, give the formula")
    whole = catalogue()[term.metric]
    amount = catalogue()[whole.family] if whole.family else whole

    def line(name: str, words: str, wording: str = "") -> Line:
        one = Term(wording=wording, metric=name, words=words)
        return books.line(one, frequency, asked.when.months)

    lines = {"amount": line(amount.name, term.words)}
    top, bottom, notes = "amount", "revenue", []
    for number, part in enumerate(asked.excluding):
        name = f"part{number}"
        if part.metric and catalogue()[part.metric].statement and not part.words:
            is_cost = catalogue()[part.metric].outflow or part.metric in (
                "stock_based_compensation",
                "depreciation",
            )
            if not (is_cost and amount.name in ("operating_income", "operating_expenses")):
                raise Incalculable(
                    f"to take {part.wording} out of {amount.label}, give the formula"
                )
            lines[name] = line(part.metric, "")
            top += f" {'+' if amount.profit else '-'} {name}"
            continue
        wordings = [f"{term.words} {part.words}", part.words] if term.words else [part.words]
        own, sales = (
            next((found for words in wordings if (found := line(of, words)).figures), Line())
            for of in (amount.name, "revenue")
        )
        if (
            not own.figures
            and amount.name == "gross_profit"
            and sales.figures
            and _has_no_cost(books, wordings)
        ):
            own = sales
            notes.append(f"the statement shows no cost for {part.wording}")
        if not own.figures or (whole.family and not sales.figures):
            if not lines["amount"].figures:
                return Line()
            raise Incalculable(f"the {amount.label} of {part.wording} could not be identified here")
        lines[name] = own
        top += f" - {name}"
        if whole.family:
            lines[f"sales{number}"] = sales
            bottom += f" - sales{number}"
    if whole.family:
        lines["revenue"] = line("revenue", term.words)
    formula = f"({top}) / ({bottom}) * 100" if whole.family else top
    taken = " and ".join(part.wording for part in asked.excluding)
    how = f"{taken} taken out of {amount.label}{' and revenue' * bool(whole.family)}"
    made = computed(replace(metric, formula=formula), lines, how)
    return replace(made, figures=tuple(with_note(f, "; ".join(notes)) for f in made.figures))


def _has_no_cost(books: Books, wordings: list[str]) -> bool:
    """The income statement lists the cost of its other revenues, and none for this one."""
    cost = catalogue()["cost_of_revenue"]
    listed = {
        h.fact.segment for h in books.holdings.facts if h.statement and h.fact.metric == cost.name
    }
    return len(listed - {""}) > 1 and not any(books.names.matches(cost, w, "") for w in wordings)
