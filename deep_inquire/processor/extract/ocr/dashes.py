"""The dashes that stand for nil or minus, which the model that finds text passes over."""

import cv2

from deep_inquire.processor.extract.ocr.models import Pixels


def find_dashes(pixels: Pixels, height: float) -> list[tuple[float, float, float]]:
    """The middle and the width of each short, thin stroke. `height` is that of a line."""
    _, ink = cv2.threshold(pixels.copy(), 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    _, _, shapes, _ = cv2.connectedComponentsWithStats(ink)
    return [
        (left + across / 2, top + down / 2, across)
        for left, top, across, down, _ in shapes[1:].tolist()
        if 0.17 * height < across < 1.1 * height and down < min(0.2 * height, 0.6 * across)
    ]
