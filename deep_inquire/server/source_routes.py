"""A run's cards, and the files that it read. A request names evidence, and never a path."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, HTTPException, Path, Query
from fastapi.responses import HTMLResponse, Response

from deep_inquire.errors import RunError
from deep_inquire.export.cards.card import Cards
from deep_inquire.export.cards.deck import Aim
from deep_inquire.export.cards.file_view import file_page, stored_page
from deep_inquire.export.cards.originals import is_file, kind_of, page_picture, read_original
from deep_inquire.export.cards.served import HTML_FILES, IMAGE_FILES, Served
from deep_inquire.processor.extract import Unreadable
from deep_inquire.processor.extract.formats import gunzipped
from deep_inquire.server.research_routes import SESSIONS
from deep_inquire.settings import Settings
from deep_inquire.store.runs import Store
from deep_inquire.text.decoding import decode_text
from deep_inquire.text.sites import site_of
from deep_inquire.types.evidence import Passage
from deep_inquire.types.runs import Report

Place = Annotated[int | None, Query(ge=0)]

# A user's HTML gets an origin of its own, runs nothing and fetches nothing.
_SANDBOX = {
    "Content-Security-Policy": (
        "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
        "frame-ancestors 'none'"
    )
}
_TARGET_STYLE = "<style>:target { background: #ffe066; scroll-margin: 40vh }</style>"


def routes(settings: Settings) -> APIRouter:
    router = APIRouter(prefix=SESSIONS + "/{id}", tags=["sources"])

    def report_of(id: Annotated[str, Path()]) -> Report:
        with Store(settings) as store:
            if id not in store:
                raise HTTPException(404, "There is no such session.")
            return store.report(id)

    Stored = Annotated[Report, Depends(report_of)]

    def passage_of(report: Stored, key: Annotated[str, Path()]) -> Passage:
        found = next((one for one in report.evidence if one.key == key and is_file(one)), None)
        if found is None:
            raise HTTPException(404, "This session has no such passage of a file.")
        return found

    Cited = Annotated[Passage, Depends(passage_of)]

    @router.get("/card", response_class=HTMLResponse)
    def read_card(
        report: Stored,
        key: Annotated[list[str], Query(default_factory=list)],
        claim: str = "",
        trace: Place = None,
        spot: Place = None,
    ) -> Response:
        """What one of a claim's numbers, or some evidence, opens: a fragment for a page."""
        aim = Aim(claim=claim, trace=trace, spot=spot, keys=tuple(dict.fromkeys(key)))
        if not (card := Cards(report, Served(f"{SESSIONS}/{report.id}")).html(aim)):
            raise HTTPException(404, "This session has no such evidence.")
        return _html(card)

    @router.get("/sources/{key}", response_class=Response)
    def read_source(
        passage: Cited, row: Place = None, column: Place = None, download: bool = False
    ) -> Response:
        """The file of a passage. If it has changed or gone, 410 with the stored passage."""
        try:
            data = read_original(passage)
        except Unreadable as fault:
            return _html(stored_page(passage, str(fault)), 410)
        name = f"filename*=UTF-8''{quote(site_of(passage.url), safe='')}"
        if download:
            saved = {"Content-Disposition": f"attachment; {name}"}
            return Response(data, 200, saved, "application/octet-stream")
        if kind_of(passage) == ".pdf":
            shown = {"Content-Disposition": f"inline; {name.removesuffix('.gz')}"}
            return Response(gunzipped(data), 200, shown, "application/pdf")
        if image := IMAGE_FILES.get(kind_of(passage)):
            return Response(gunzipped(data), media_type=f"image/{image}")
        if kind_of(passage) in HTML_FILES:
            return _html(decode_text(gunzipped(data)) + _TARGET_STYLE, headers=_SANDBOX)
        return _html(file_page(passage, data, row, column))

    @router.get("/sources/{key}/pages/{page}", response_class=Response)
    def read_page_picture(passage: Cited, page: int) -> Response:
        """A page of a passage's PDF, counted from 1, as WebP."""
        try:
            return Response(page_picture(passage, page), media_type="image/webp")
        except RunError as error:
            raise HTTPException(404, f"This page of the file cannot be shown: {error}.") from error

    return router


def _html(text: str, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return HTMLResponse(text.encode("utf-8", "replace"), status, headers)
