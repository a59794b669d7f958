"""A slide's shapes as the eye takes them: band by band, and within a band column by column."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

T = TypeVar("T")

_SLACK = 0.08  # of a shape's size: boxes are drawn loosely, and overlap where their text does not
_MOST_SHAPES = 300  # more are a drawing, and are read from the top down


class Frame(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


def in_reading_order(shapes: Sequence[tuple[Frame, T]]) -> Iterator[T]:
    parts = _parts(shapes) if 1 < len(shapes) <= _MOST_SHAPES else []
    if len(parts) < 2:
        yield from (held for _, held in sorted(shapes, key=lambda s: (s[0].top, s[0].left)))
        return
    for part in parts:
        yield from in_reading_order(part)


def _parts(shapes: Sequence[tuple[Frame, T]]) -> list[list[tuple[Frame, T]]]:
    if len(columns := _cut(shapes, across=True)) > 1:
        return columns
    bands: list[list[tuple[Frame, T]]] = []
    for band in _cut(shapes, across=False):
        # Headings side by side belong with the charts under them.
        if bands and all(len(_cut(one, across=True)) > 1 for one in (bands[-1], bands[-1] + band)):
            bands[-1] += band
        else:
            bands.append(band)
    return bands


def _cut(shapes: Sequence[tuple[Frame, T]], *, across: bool) -> list[list[tuple[Frame, T]]]:
    """The groups that clear gaps part."""

    def extent(shape: tuple[Frame, T]) -> tuple[float, float]:
        start, end = shape[0][::2] if across else shape[0][1::2]
        return start + _SLACK * (end - start), end - _SLACK * (end - start)

    groups: list[list[tuple[Frame, T]]] = []
    reach = float("-inf")
    for shape in sorted(shapes, key=extent):
        start, end = extent(shape)
        if start > reach:
            groups.append([])
        groups[-1].append(shape)
        reach = max(reach, end)
    return groups
