"""Serper, and the pages that it finds."""

from tests.rig import content
from tests.rig.exchange import Exchange
from tests.rig.options import Fault

_REFUSALS = {
    Fault.SEARCH_BAD_KEY: (403, "Unauthorized."),
    Fault.SEARCH_NO_CREDIT: (400, "Not enough credits"),
    Fault.SEARCH_500: (500, "Internal server error"),
    Fault.SEARCH_429: (429, "Too many requests"),
}


def serve_search(exchange: Exchange) -> None:
    rig, body = exchange.rig, exchange.record.body
    faults = set(rig.faults)
    query = exchange.record.note = body.get("q", "")
    silent = Fault.SEARCH_SILENT in faults
    exchange.wait_until(rig.profile.hang_s if silent else rig.profile.search_s)
    if silent or Fault.SEARCH_DOWN in faults:
        return exchange.drop()
    if Fault.SEARCH_429_BURST in faults and exchange.in_burst:
        faults.add(Fault.SEARCH_429)
    for fault, (status, message) in _REFUSALS.items():
        if fault in faults:
            return exchange.send_json({"message": message, "statusCode": status}, status)
    pages = [] if Fault.SEARCH_EMPTY in faults else content.ranking(query)[: body.get("num", 10)]
    hits = [_hit(exchange, page, position) for position, page in enumerate(pages, 1)]
    section = "news" if exchange.path == "/news" else "organic"
    return exchange.send_json({"searchParameters": body, section: hits})


def _hit(exchange: Exchange, page: int, position: int) -> dict:
    hit = {
        "title": content.title(page),
        "link": exchange.rig.page_url(page),
        "snippet": content.snippet(page),
        "position": position,
    }
    if exchange.path == "/scholar":
        return hit | {"publicationInfo": "A Writer - Rig Review", "year": 2025, "citedBy": page}
    hit["date"] = f"Oct {1 + page % 28}, 2025"
    return hit | ({"source": "Rig Wire"} if exchange.path == "/news" else {})


def serve_page(exchange: Exchange) -> None:
    profile, faults = exchange.rig.profile, exchange.rig.faults
    page = int(exchange.path.partition("?")[0].rpartition("/")[2])
    data = content.article_html(page, profile.page_words).encode()
    unlucky = exchange.first_of_kind.target == exchange.path
    exchange.wait_until(profile.hang_s if unlucky and Fault.PAGE_HANG in faults else profile.page_s)
    exchange.send_head(200, "text/html; charset=utf-8", len(data))
    if unlucky and Fault.PAGE_DRIP in faults:
        for offset in range(0, len(data), 256):
            exchange.wait_until(profile.hang_s * offset / len(data))
            exchange.wfile.write(data[offset : offset + 256])
    else:
        exchange.wfile.write(data)
