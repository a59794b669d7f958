"""A picture of a page through RapidOCR's models, which are in its wheel."""

import os
from functools import cache
from typing import Any, NamedTuple

import numpy

from deep_inquire.processor.processes import CORES

LONGEST_SIDE = 2400  # pixels; an A4 page at 200 dpi has 2,339
SHORTEST_SIDE = 32
_MOST_THREADS = 4
_MOST_RUNS = 3000  # the library's own 1,000 would drop cells of a dense table in silence
_VOTERS = 12  # the longest runs, which say whether a page is upside down

Pixels = Any  # an array of grey levels


class Run(NamedTuple):
    """Words that stand close together on one line."""

    text: str
    corners: list[list[float]]  # clockwise from the top left
    places: list[float]  # of each character but spaces, from 0 at its left to 1 at its right
    scores: list[float]  # how sure the model is of each of those


class Sighting(NamedTuple):
    turns: int  # the quarter turns, anticlockwise, that set the page upright
    runs: list[Run]


def recognize(pixels: Pixels) -> Sighting:
    turns = 0
    crops, boxes = _detect(pixels)
    widths = [numpy.ptp(box, axis=0) for box in boxes]
    if sum(down > 2 * across for across, down in widths) > sum(a > 2 * d for a, d in widths):
        turns = 1
        crops, boxes = _detect(numpy.rot90(pixels))
    if crops and _is_upside_down(crops):
        turns += 2
        crops, boxes = _detect(numpy.rot90(pixels, turns))
    return Sighting(turns, _read(crops, boxes))


def _detect(pixels: Pixels) -> tuple[list[Pixels], Any]:
    engine = _engine()
    from rapidocr.main import RapidOCRError

    try:
        crops, found = engine.detect_and_crop(_in_colour(pixels), {})
    except RapidOCRError:  # its way to say that there is no text
        return [], []
    return crops, found.boxes


def _is_upside_down(crops: list[Pixels]) -> bool:
    longest = sorted(crops, key=lambda crop: -crop.shape[1])[:_VOTERS]
    _, votes = _engine().cls_and_rotate([crop[:, : 8 * crop.shape[0]] for crop in longest])
    return bool(sum(score if turn == "180" else -score for turn, score in votes.cls_res) > 0)


def _read(crops: list[Pixels], boxes: Any) -> list[Run]:
    if not crops:
        return []
    read = _engine().recognize_txt(crops)
    runs = []
    for text, words, box in zip(read.txts, read.word_results, boxes, strict=True):
        if text.strip():
            steps = (step for word in words.word_cols for step in word)
            places = [min((step + 0.5) / words.line_txt_len, 1.0) for step in steps]
            scores = [s for letter, s in zip(text, words.confs, strict=True) if letter.strip()]
            runs.append(Run(" ".join(text.split()), numpy.asarray(box).tolist(), places, scores))
    return runs


def _in_colour(pixels: Pixels) -> Pixels:
    return numpy.dstack([pixels] * 3)


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or the runtime reports its use to its maker
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "EngineConfig.onnxruntime.intra_op_num_threads": min(CORES, _MOST_THREADS),
            "Global.log_level": "error",
            "Global.return_word_box": True,
            "Global.use_vertical_padding": False,
            "Det.limit_type": "max",
            "Det.limit_side_len": LONGEST_SIDE,
            "Det.max_candidates": _MOST_RUNS,
            "Rec.rec_img_shape": [3, 48, 160],  # most cells are short, and padding takes time
        }
    )
