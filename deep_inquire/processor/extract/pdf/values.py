"""Which cells of a line hold a table's values."""

import re

from deep_inquire.processor.extract.grids import is_figure
from deep_inquire.text.caches import while_busy

_NIL = re.compile(r"[$€£]?[—–-]+ ?%?|N/?[MA]", re.IGNORECASE)
_FOOTNOTE_MARK = re.compile(r"(?: ?\([a-z]\))+$| ?\(\d\)$|\*+$|[⁰¹²³⁴-⁾˒]+$")


def is_value(text: str) -> bool:
    return len(text) < 40 and _is_value(text)


@while_busy(20_000)
def _is_value(text: str) -> bool:
    if is_figure(text):
        return True
    bare = _FOOTNOTE_MARK.sub("", text)
    return bool(_NIL.fullmatch(bare)) or (bare != text and is_figure(bare))
