"""deep-inquire calc"""

import sys
from typing import Annotated

import typer

from deep_inquire.cli.output import JsonFlag, print_json, print_note, print_result


def calc(
    expression: Annotated[
        list[str], typer.Argument(help="In single quotes, or - to read one a line.")
    ],
    json: JsonFlag = False,
) -> None:
    """Do exact arithmetic on numbers as people type them: '($1.2bn - $950m) / $950m'.

    15% is 0.15, and a number alone in round brackets is negative. Functions: growth(old, new)
    and cagr(first, last, years), both in percent; sum, avg, median, min, max, abs, round, sqrt
    and ln. Operators: + - * / ^ and `of`.
    """
    if expression == ["-"]:
        lines = (line.decode("utf-8-sig", "replace").strip() for line in sys.stdin.buffer)
        solved = [_show(line, json, in_list=True) for line in lines if line]
    else:
        solved = [_show(" ".join(expression), json, in_list=False)]
    if not all(solved):
        raise typer.Exit(2)


def _show(expression: str, json: bool, *, in_list: bool) -> bool:
    from deep_inquire.finance.compute.calc import calculate
    from deep_inquire.finance.compute.expression import Incalculable
    from deep_inquire.finance.compute.formulas import json_number

    try:
        result = calculate(expression)
    except Incalculable as error:
        if json:
            print_json({"expression": expression, "error": str(error)})
        else:  # in a list, each line has its line of output
            (print_result if in_list else print_note)(f"Error: {error}")
        return False
    if json:
        print_json({"expression": expression, "value": json_number(result.value)})
    else:
        print_result(f"{result.value:f}")
        if result.negatives:
            print_note(f"Read as negative: {', '.join(result.negatives)}")
    return True
