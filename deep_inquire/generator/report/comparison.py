"""A comparison as a table, with a citation in each cell."""

from deep_inquire.blocks.building import Piece, cite, line, table
from deep_inquire.blocks.claims import tied
from deep_inquire.blocks.naming import capital
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose
from deep_inquire.types.grids import Cell


def comparison_table(material: Material) -> Prose:
    """The longer list runs down the page, so that sentences have room."""
    say, cells = material.say, material.brief.compared
    if not cells:
        return Prose()

    def shown(cell: Cell) -> Piece:
        if not cell.claim:
            return say("not_finished" if cell.unfinished else "not_found")
        text = say("quote", text=cell.claim.text) if cell.kind == "quotation" else cell.text
        return tied([line(text or "", " ", cite(*cell.claim.evidence))], cell.claim)[0]

    things = list(dict.fromkeys(cell.row for cell in cells))
    points = list(dict.fromkeys(capital(cell.column) for cell in cells))
    at = {(cell.row, capital(cell.column)): shown(cell) for cell in cells}
    if len(points) > len(things):
        block = table(["", *things], [[p, *(at[t, p] for t in things)] for p in points])
    else:
        block = table(["", *points], [[t, *(at[t, p] for p in points)] for t in things])
    return Prose((block,), tuple(cell.claim for cell in cells if cell.claim))
