"""A grid's report: its table, in which each value opens at its place."""

from collections.abc import Sequence

from deep_inquire.blocks.building import Piece, cite, line
from deep_inquire.blocks.claims import tied
from deep_inquire.blocks.grids import grid_blocks
from deep_inquire.generator.figures.setting import Setter
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose
from deep_inquire.generator.stages.parts import Part
from deep_inquire.types.grids import Cell
from deep_inquire.types.jobs import Job


def parts(material: Material, job: Job, by_model: bool) -> list[Part]:
    return [Part(by_code=lambda: _table(material))]


def _table(material: Material) -> Prose:
    setter, figures, cells = Setter(material), material.figures_by_id, material.brief.result.cells

    def shown(cell: Cell) -> Piece:
        if cell.claim:
            return tied([line(cell.text or "", " ", cite(*cell.claim.evidence))], cell.claim)[0]
        return setter.value(figures[cell.figure], cell.text or "", bold=cell.kind == "median")

    def sources(row: Sequence[Cell]) -> Piece:
        return setter.cite(*(figures[c.figure] for c in row if c.figure and c.kind != "median"))

    blocks = tuple(grid_blocks(cells, shown, sources))
    return setter.prose(Prose(blocks, tuple(cell.claim for cell in cells if cell.claim)))
