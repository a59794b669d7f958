"""Token counts without a tokenizer, which differs by model and is slow to load."""

import math


def count_tokens(text: str) -> int:
    """An estimate: four ASCII characters a token, and one token for any other character."""
    ascii_length = len(text.encode("ascii", "ignore"))
    return math.ceil(ascii_length / 4) + len(text) - ascii_length
