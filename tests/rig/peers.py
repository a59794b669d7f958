"""What other research agents need of the rig: embeddings, and prose that cites by link."""

import base64
import itertools
import math
import random
import re
import struct
import zlib

from tests.rig.chat import CHARS_PER_TOKEN, Chat, tokens
from tests.rig.content import sentence
from tests.rig.exchange import Exchange
from tests.rig.restating import INVENTED_FIGURE, INVENTED_PATH

REPORT_START = "# Rig report"
REPORT_END = "(End of report.)"


def linked_prose(chat: Chat, length: int) -> str:
    """Exactly `length` tokens of paragraphs, each citing a page that the prompt names."""
    rng, size, text = random.Random(chat.text), length * CHARS_PER_TOKEN, ""
    urls = itertools.cycle(dict.fromkeys(re.findall(r"http://127[\d.:]+/article/\d+", chat.text)))
    while True:
        paragraph, url = " ".join(sentence(rng) for _ in range(4)), next(urls, None)
        cited = paragraph + (f" ([source]({url}))" if url else "") + "\n\n"
        if len(text) + len(cited) > size:  # never cut a URL in two
            return (text + paragraph)[:size].ljust(size)
        text += cited


def linked_report(chat: Chat, length: int, *, fabricate: bool) -> str:
    head = REPORT_START + "\n\n"
    if fabricate:
        link = f"[source](http://127.0.0.2:9{INVENTED_PATH})"
        head += f"Quarterly revenue reached {INVENTED_FIGURE} ({link}).\n\n"
    return head + linked_prose(chat, length - tokens(head + REPORT_END)) + REPORT_END


def serve_embeddings(exchange: Exchange) -> None:
    body = exchange.record.body
    items = body["input"]
    items = [items] if isinstance(items, str) or isinstance(items[0], int) else items
    used = sum(tokens(item) if isinstance(item, str) else len(item) for item in items)
    exchange.record.prompt_tokens = used
    vectors = [_embedding(item) for item in items]
    if body.get("encoding_format") == "base64":
        vectors = [base64.b64encode(struct.pack(f"<{len(v)}f", *v)).decode() for v in vectors]
    data = [{"object": "embedding", "index": i, "embedding": v} for i, v in enumerate(vectors)]
    usage = {"prompt_tokens": used, "total_tokens": used}
    exchange.wait_until(exchange.rig.profile.embedding_s)
    exchange.send_json({"object": "list", "model": body.get("model"), "data": data, "usage": usage})


def _embedding(item: str | list[int], size: int = 256) -> list[float]:
    """A unit bag-of-words vector, so that similar texts land near each other."""
    vector = [0.0] * size
    for word in re.findall(r"\w+", str(item).lower()) or [""]:
        vector[zlib.crc32(word.encode()) % size] += 1.0
    norm = math.hypot(*vector)
    return [x / norm for x in vector]
