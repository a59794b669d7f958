"""What a client may ask for. It cannot name a server path, a base URL or a private address."""

from collections.abc import Sequence
from dataclasses import fields
from datetime import date
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field

from deep_inquire.errors import UsageError
from deep_inquire.net.errors import Refused
from deep_inquire.net.guard import AddressGuard
from deep_inquire.planner.jobs.requests import job_request
from deep_inquire.planner.requests import new_request
from deep_inquire.planner.state.limits import with_depth_chosen
from deep_inquire.server.uploads import Uploads
from deep_inquire.settings import Settings
from deep_inquire.settings.network import literal_address
from deep_inquire.store.home import UPLOAD_ID
from deep_inquire.text.questions import LONGEST_QUESTION
from deep_inquire.text.sites import host_of
from deep_inquire.types.claims import Confidence
from deep_inquire.types.jobs import Job, JobKind
from deep_inquire.types.runs import Depth, Limit, Options, RunRequest

Name = Annotated[str, Field(max_length=200, pattern=r"^[^\x00-\x1f]*$")]
Names = Annotated[tuple[Name, ...], Field(max_length=100)]
UploadId = Annotated[str, Field(pattern=UPLOAD_ID)]
UploadIds = Annotated[tuple[UploadId, ...], Field(max_length=500)]
Line = Annotated[str, Field(min_length=1, max_length=2000)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


def listed_folders(names: Sequence[str], settings: Settings) -> list[str]:
    for name in set(names) - settings.serve_folders.keys():
        raise UsageError(f"folders: this server lists no folder {name!r}.")
    return [str(settings.serve_folders[name]) for name in names]


class MemoCheck(Body):
    """The memo and its sources are uploads. With no source, its links or filings are read."""

    memo: UploadId
    uploads: UploadIds = ()
    folders: Annotated[Names, Field(description="Names that the operator has listed")] = ()
    no_web: bool = False
    cards: Annotated[bool, Field(description="Whether to give each finding's card")] = False


class OwnWorkbook(Body):
    workbook: Annotated[UploadId, Field(description="An earlier workbook of these statements")]


class NewSession(Body):
    """The options are the flags of `deep-inquire ask`."""

    query: Annotated[str, Field(min_length=1, max_length=LONGEST_QUESTION)]
    depth: Depth = "medium"
    uploads: UploadIds = ()
    folders: Annotated[Names, Field(description="Names that the operator has listed")] = ()
    no_web: bool = False
    urls: Annotated[tuple[Line, ...], Field(max_length=50)] = ()
    prefer_sites: Names = ()
    allow_sites: Names = ()
    block_sites: Names = ()
    since: date | None = None
    until: date | None = None
    as_of: date | None = None
    share_docs: bool = False
    max_cost: Annotated[float | None, Field(gt=0, le=1e6)] = None
    max_tokens: Annotated[int | None, Field(gt=0, le=10**9)] = None
    max_time: Annotated[float | None, Field(gt=0, le=86_400)] = None
    language: Name = ""
    outline: Annotated[tuple[Line, ...], Field(max_length=100, description="Headings")] = ()
    words: int | None = None
    audience: Name = ""
    timezone: Name = ""
    strict: bool = False
    min_confidence: Confidence | None = None
    review: bool = False
    follow: Annotated[Name, Field(description="The session to carry on from")] = ""
    lift: Annotated[
        tuple[Limit, ...],
        Field(max_length=100, description="Limits of that session to drop. The rest are kept"),
    ] = ()
    no_memory: bool = False

    def request(self, settings: Settings, uploads: Uploads) -> RunRequest:
        docs = (*map(uploads.path, self.uploads), *listed_folders(self.folders, settings))
        options = Options(docs=docs, **self.model_dump(exclude={"query", "uploads", "folders"}))
        if "depth" in self.model_fields_set:
            options = with_depth_chosen(options)
        request = new_request(self.query, options, settings)
        refuse_private(self.urls, settings)
        return request


class NewJob(Body):
    """A document is an upload's id, or the name of a file among the uploads and folders."""

    kind: JobKind
    company: Name = ""
    period: Name = ""
    rows: Annotated[tuple[Line, ...], Field(max_length=1000)] = ()
    columns: Annotated[tuple[Line, ...], Field(max_length=1000)] = ()
    earlier: Annotated[Name, Field(description="A grid's session, whose cells are kept")] = ""
    estimates: Name = ""
    quarterly: bool = False
    old: Annotated[str, Field(max_length=2000)] = ""
    new: Annotated[str, Field(max_length=2000)] = ""
    section: Name = ""
    uploads: UploadIds = ()
    folders: Annotated[Names, Field(description="Names that the operator has listed")] = ()
    no_web: bool = False
    as_of: date | None = None
    max_cost: Annotated[float | None, Field(gt=0, le=1e6)] = None

    def request(self, settings: Settings, uploads: Uploads) -> RunRequest:
        def address(name: str) -> str:
            return (
                next(Path(uploads.path(name)).iterdir()).as_uri() if name in self.uploads else name
            )

        given = self.model_dump(include={field.name for field in fields(Job)})
        given |= {name: address(given[name]) for name in ("old", "new", "estimates")}
        docs = (*map(uploads.path, self.uploads), *listed_folders(self.folders, settings))
        # A grid that adds to another keeps that one's documents and limits.
        options = Options(
            docs=docs,
            no_web=self.no_web,
            as_of=self.as_of,
            max_cost=self.max_cost,
            follow=self.earlier,
        )
        refuse_private(tuple(filter(host_of, (self.old, self.new, *self.rows))), settings)
        return job_request(Job(**given), options, settings)


class Approval(Body):
    sub_questions: Annotated[tuple[Line, ...], Field(max_length=20)] = ()
    clarification: Annotated[str, Field(max_length=2000)] = ""
    renumbered: Annotated[
        bool, Field(description="Even in an unchanged step, #2 is the second of `sub_questions`")
    ] = False


class Created(BaseModel):
    id: str


BranchAction = Literal["stop", "deepen"]


def refuse_private(urls: tuple[str, ...], settings: Settings) -> None:
    """What is plain from the URL. A name is checked again, by its address, when it is fetched."""
    guard = AddressGuard(settings.allow_nets)
    for host in (urlsplit(url).hostname or "" for url in urls):
        try:
            if address := literal_address(host):
                guard.check(host, [str(address)])
            else:
                guard.check_name(host)
        except Refused as error:
            raise UsageError(f"urls: {error}.") from error
