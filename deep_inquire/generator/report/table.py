"""What was computed over a whole table, and the rule by which it was."""

from deep_inquire.blocks.building import Piece, cite, line, note, paragraph, separated, table
from deep_inquire.blocks.naming import capital
from deep_inquire.generator.figures.setting import Setter
from deep_inquire.generator.language import Language
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose
from deep_inquire.types.blocks import Line
from deep_inquire.types.table_rules import Filter, ResultLine, TableResult, TableRule

_SIGNS = {"!=": "≠", ">=": "≥", "<=": "≤"}


def computed(material: Material) -> Prose:
    result = material.brief.table
    if result is None:
        return Prose()
    setter, say, rule = Setter(material), material.say, result.rule
    measure, where = capital(_measure(say, rule)), _conditions(say, rule)
    source = cite(*(p.key for p in material.brief.passages if p.digest == result.passage))

    def value(one: ResultLine, *, bold: bool = False) -> Piece:
        figure = material.figures_by_id.get(one.figure)
        return setter.value(figure, one.shown, bold=bold) if figure else ""

    def stated(one: ResultLine) -> Line:
        cited = setter.cite(material.figures_by_id[one.figure])
        subject = ", ".join(filter(None, (measure, where)))
        return say.line("stated", subject=subject, value=value(one, bold=True), cited=cited)

    whole = result.overall or next((one for one in result.lines if not one.cells), None)
    rows = [[*one.cells, value(one)] for one in result.lines if one.cells]
    return setter.prose(
        paragraph(stated(whole)) if whole else None,
        table([*result.header, measure], rows, line(rule.table, " ", source)) if rows else None,
        note(separated(_account(say, result), " ")),
    )


def _measure(say: Language, rule: TableRule) -> str:
    column = rule.column if rule.group else _by_grain(say, rule.column, rule)
    if rule.aggregate == "rows" and column:
        return column
    return say(f"rule_{rule.aggregate if column else 'count'}", column=column)


def _by_grain(say: Language, column: str, rule: TableRule) -> str:
    return f"{column} ({say(f'rule_{rule.grain}')})" if rule.grain else column


def _conditions(say: Language, rule: TableRule) -> str:
    def worded(one: Filter) -> str:
        values = ", ".join(v if v[-1:].isdigit() else say("quote", text=v) for v in one.values)
        if one.test.isalpha():
            return say(f"rule_{one.test}", column=one.column, values=values)
        return f"{one.column} {_SIGNS.get(one.test, one.test)} {values}"

    conditions = list(map(worded, rule.filters))
    return say("rule_where", conditions=say.listed(conditions)) if conditions else ""


def _account(say: Language, result: TableResult) -> list[Piece]:
    rule = result.rule
    parts = (
        _measure(say, rule),
        rule.group and say("rule_group", column=_by_grain(say, rule.group, rule)),
        _conditions(say, rule),
        rule.order and say(f"rule_{rule.order}", count=rule.limit or len(result.lines)),
    )
    omitted = "; ".join(
        say(f"left_{one.why}", count=f"{one.count:,}", naming=one.naming) for one in result.left_out
    )
    return [
        say.line("rule", table=rule.table, rule=", ".join(filter(None, parts))),
        say("rule_used", used=f"{result.used:,}", rows=f"{result.rows:,}"),
        omitted and say("left_out", reasons=omitted),
        *(f"{text}." for text in result.notes),
    ]
