"""The audit of an uploaded memo."""

import asyncio
import base64
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from deep_inquire.errors import UsageError
from deep_inquire.export.cards.findings import finding_card
from deep_inquire.memo.auditing import audit_memo
from deep_inquire.memo.reading import open_memo
from deep_inquire.server.bodies import MemoCheck, listed_folders
from deep_inquire.server.uploads import Uploads
from deep_inquire.settings import Settings
from deep_inquire.types.memos import Grounds, MemoStatement


class Checked(BaseModel):
    summary: str
    statements: Annotated[list[MemoStatement], Field(description="Errors first")]
    sources: list[str]
    notes: list[str]
    commented: Annotated[str | None, Field(description="A Word memo with comments, in base64")]
    cards: Annotated[dict[int, str], Field(description="HTML fragments, by a statement's id")]


def routes(settings: Settings, uploads: Uploads) -> APIRouter:
    router = APIRouter(tags=["memos"])
    slots = asyncio.Semaphore(settings.serve_runs_at_once)

    @router.post("/api/checks")
    async def check_memo(body: MemoCheck) -> Checked:
        """Checks each statement of a memo. The uploads that no run reads are then removed."""
        if slots.locked():
            raise HTTPException(429, "Too many memos are being checked. Try again shortly.")
        sent = [uploads.path(one) for one in (body.memo, *body.uploads)]
        try:
            async with slots:
                docs = [*sent[1:], *listed_folders(body.folders, settings)]
                return await _checked(Path(sent[0]), docs, settings, body)
        finally:
            uploads.discard(sent)

    return router


async def _checked(upload: Path, docs: list[str], settings: Settings, body: MemoCheck) -> Checked:
    memo = await asyncio.to_thread(open_memo, str(next(upload.iterdir())))
    audited = await audit_memo(memo, docs, settings, web=not body.no_web)
    audit, commented = audited.audit, None
    notes = list(audit.notes)
    if memo.word:
        try:
            commented = base64.b64encode(await asyncio.to_thread(audited.commented)).decode()
        except UsageError as error:  # the findings are worth having without the file
            notes.append(str(error))
    return Checked(
        summary=audit.summary,
        statements=audit.worst_first,
        sources=list(audit.sources),
        notes=notes,
        commented=commented,
        cards=await asyncio.to_thread(_cards, audited.grounds) if body.cards else {},
    )


def _cards(grounds: dict[int, Grounds]) -> dict[int, str]:
    return {number: card for number, one in grounds.items() if (card := finding_card(one))}
