"""Image files, each frame of which is a page."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from PIL import Image, ImageOps

from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.document import Unreadable

_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP")
# What Pillow's decoders raise at damage.
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, TypeError)


def count_frames(data: bytes) -> int:
    with _opened(data) as image:
        # The further frames of the other formats are previews or an animation.
        count: int = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    return count


def frames(data: bytes, numbers: Sequence[int]) -> Iterator[Image.Image]:
    """In grey, on white, and turned as the camera says."""
    with _opened(data) as image:
        for number in numbers:
            image.seek(number - 1)
            if image.width * image.height > limits.IMAGE_PIXELS:
                raise Image.DecompressionBombError
            frame = ImageOps.exif_transpose(image)
            if frame.mode.startswith("I;16"):  # converting would clip it to white
                frame = frame.convert("I").point(lambda level: level * (1 / 256))
            elif frame.has_transparency_data:
                paper = Image.new("RGBA", frame.size, "white")
                frame = Image.alpha_composite(paper, frame.convert("RGBA"))
            yield _with_square_pixels(frame.convert("L"), image.info.get("dpi", (1, 1)))


def _with_square_pixels(frame: Image.Image, dpi: tuple[float, float]) -> Image.Image:
    """A fax has half as many down as across."""
    stretch = float(dpi[0]) / float(dpi[1] or 1)
    is_fax = 1.5 < stretch < 2.5
    return frame.resize((frame.width, round(frame.height * stretch))) if is_fax else frame


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # our own limit is lower
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            yield image
    except Image.DecompressionBombError as error:
        megapixels = limits.IMAGE_PIXELS // 1_000_000
        raise Unreadable(f"it is over the limit of {megapixels} million pixels") from error
    except _DAMAGE as error:
        raise Unreadable("it is a broken image") from error
