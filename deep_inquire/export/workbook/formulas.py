"""A figure's expression as a spreadsheet's formula."""

import ast
from collections.abc import Mapping

from deep_inquire.types.figures import Figure

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
_FUNCTIONS = {name: name.upper() for name in ("abs", "ln", "max", "median", "min", "sqrt", "sum")}
_FUNCTIONS["avg"] = "AVERAGE"
_SPELLED_OUT = {
    ("growth", 2): "((({1})-({0}))/({0})*100)",
    ("cagr", 3): "(((({1})/({0}))^(1/({2}))-1)*100)",
    ("round", 1): "ROUND({0},0)",
    ("round", 2): "ROUND({0},{1})",
}
_LONGEST, _MOST_ARGUMENTS = 8000, 255  # Excel's limits


class _NotArithmetic(Exception):
    pass


def formula_of(figure: Figure, cells: Mapping[str, str]) -> str:
    """Only arithmetic over `cells`, which has each figure's by its id, is ever a formula."""
    inputs = {f"x{n}": cells[name] for n, name in enumerate(figure.inputs) if name in cells}
    if not figure.expression or len(figure.expression) > _LONGEST:
        return ""
    try:
        formula = _written(ast.parse(figure.expression, mode="eval").body, inputs)
    except (SyntaxError, ValueError, RecursionError, _NotArithmetic):
        return ""
    return formula if len(formula) < _LONGEST else ""


def _written(node: ast.expr, inputs: Mapping[str, str]) -> str:
    def operand(part: ast.expr, *, bare: tuple[type, ...] = ()) -> str:
        """In a spreadsheet, -2^2 is 4 and 2^3^2 is 64."""
        is_compound = isinstance(part, ast.BinOp | ast.UnaryOp) and not isinstance(part.op, bare)
        return f"({_written(part, inputs)})" if is_compound else _written(part, inputs)

    match node:
        case ast.Name(name) if name in inputs:
            return inputs[name]
        case ast.Constant(int() | float() as number):
            return str(number)
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, part):
            return "-" * isinstance(sign, ast.USub) + operand(part)
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            tighter = (ast.Mult, ast.Div, ast.Pow)
            before, after = {
                ast.Add: ((ast.Add, ast.Sub, *tighter), tighter),
                ast.Sub: ((ast.Add, ast.Sub, *tighter), tighter),
                ast.Pow: ((), ()),
            }.get(type(op), (tighter, ()))
            return operand(left, bare=before) + _OPERATORS[type(op)] + operand(right, bare=after)
        case ast.Call(ast.Name(name), args, []) if 0 < len(args) <= _MOST_ARGUMENTS:
            parts = [_written(argument, inputs) for argument in args]
            if template := _SPELLED_OUT.get((name, len(args))):
                return template.format(*parts)
            if name in _FUNCTIONS:
                return f"{_FUNCTIONS[name]}({','.join(parts)})"
    raise _NotArithmetic
