"""Which company or document each row is. One that is named twice is one row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from deep_inquire.blocks.building import is_web_link
from deep_inquire.facts.companies.directory import NAMES, Company, name_key
from deep_inquire.facts.request.subjects import companies_meant
from deep_inquire.planner.jobs.work import Work
from deep_inquire.processor.extract.formats import suffix_of
from deep_inquire.types.evidence import DocumentRef, Passage
from deep_inquire.types.jobs import Job

NO_WEB = "the web is turned off"


@dataclass(frozen=True, kw_only=True)
class Row:
    label: str  # as the user named it
    company: str = ""
    aliases: tuple[str, ...] = ()
    ticker: str = ""  # once the providers have said that they list it
    documents: tuple[DocumentRef, ...] = ()  # that may speak of it
    covers: tuple[Passage, ...] = ()  # of those that say they are its own
    url: str = ""  # of the document that it is
    unlisted: str = ""  # why the providers do not have it
    failed: bool = False  # they could not be asked

    @property
    def name(self) -> str:
        return self.company or self.label


async def find_rows(work: Work, job: Job, documents: Sequence[DocumentRef]) -> list[Row]:
    """`documents` are the user's, less their estimates."""
    covers: Sequence[Passage] = ()
    if documents:
        title = "See whose the documents are"
        covers = (await work.read("covers", title, Job(kind="grid"), documents=documents)).covers
        work.run.log.set_node("covers", "complete", f"{len(covers)} of {len(documents)} say")
    shelf = _Shelf(documents, covers)
    rows = [shelf.row(name, work.document(name)) for name in job.rows]
    unknown = [n for n, row in enumerate(rows) if not (row.url or row.covers or row.unlisted)]
    listed = await with_listings(work, "companies", [rows[number] for number in unknown])
    for number, row in zip(unknown, listed, strict=True):
        # The documents may know it only by the name that the providers have now given.
        rows[number] = shelf.with_documents(row, exact=True)
    first: dict[str, Row] = {}
    for row in rows:
        is_unknown = row.unlisted and not row.documents
        first.setdefault(row.url or name_key(row.label if is_unknown else row.name), row)
    return list(first.values())


async def with_listings(work: Work, node: str, rows: Sequence[Row]) -> list[Row]:
    run = work.run
    if run.options.no_web or not run.settings.finance or not rows:
        reason = NO_WEB if run.options.no_web else "no finance provider is on"
        return [replace(row, unlisted=reason) for row in rows]
    names = tuple(_ticker_of(row) or row.name if row.covers else row.label for row in rows)
    title = f"Look up {', '.join(names)}"
    reply = await work.look_up(node, title, Job(kind="grid", rows=names))
    failed = any(problem.fault for problem in reply.problems)
    if not failed:
        count = sum(not answer.missing for answer in reply.answers)
        run.log.set_node(node, "complete", f"{count} of {len(rows)} found")
    listed = []
    for row, answer in zip(rows, reply.answers, strict=True):
        name, ticker = answer.entity or "", answer.value or ""
        if answer.missing:
            listed.append(replace(row, unlisted=answer.missing, failed=failed))
        elif not row.covers:
            aliases = (ticker, row.label, *row.aliases)
            listed.append(replace(row, company=name, aliases=aliases, ticker=ticker))
        elif ticker == _ticker_of(row) or name_key(name) == name_key(row.company):
            listed.append(replace(row, ticker=ticker))
        else:  # a listed company whose name only begins alike
            listed.append(replace(row, unlisted="no listed company has its name"))
    return listed


def _ticker_of(row: Row) -> str:
    known = Company.known_as(row.company)
    return known.ticker if known else ""


class _Shelf:
    def __init__(self, documents: Sequence[DocumentRef], covers: Sequence[Passage]) -> None:
        self._documents, self._covers = documents, covers
        self._companies: dict[str, tuple[str, ...]] = {}
        self._spelling: dict[str, str] = {}
        for identity in (cover.identity for cover in covers):
            name = self._spelling.setdefault(name_key(identity.company), identity.company)
            self._companies[name] = (*self._companies.get(name, ()), *identity.aliases)

    def row(self, name: str, document: DocumentRef | None) -> Row:
        if document:
            own = tuple(cover for cover in self._covers if cover.url == document.url)
            return Row(
                label=document.name,
                company=own[0].identity.company if own else "",
                aliases=own[0].identity.aliases if own else (),
                documents=(document,),
                covers=own,
                url=document.url,
            )
        if is_web_link(name):
            return Row(label=name, url=name)
        if suffix_of(name):
            return Row(label=name, unlisted="there is no such file among your documents")
        known = Company(name.upper()) if name.upper() in NAMES["known"] else Company.known_as(name)
        row = Row(label=name, company=known.name if known else "", aliases=(name, name.upper()))
        row = replace(row, aliases=(*row.aliases, *known.aliases)) if known else row
        # A ticker is no start of a name: V is not Verizon, and ON is not On Holding.
        return self.with_documents(row, exact=bool(known) or name.isupper())

    def with_documents(self, row: Row, *, exact: bool) -> Row:
        found = companies_meant(row.name, self._companies)
        if exact:
            names = {name_key(name) for name in (row.name, *row.aliases)}
            every = self._companies.items()
            found = [c for c, aliases in every if names & set(map(name_key, (c, *aliases)))]
        if len(found) > 1:
            reason = f"it could be {' or '.join(found)} in your documents"
            return Row(label=row.label, unlisted=reason)
        own = [c for c in self._covers if [self._spelling[name_key(c.identity.company)]] == found]
        others = {cover.url for cover in self._covers} - {cover.url for cover in own}
        return replace(
            row,
            company=found[0] if found else row.company,
            aliases=(*row.aliases, *(self._companies[found[0]] if found else ())),
            documents=tuple(one for one in self._documents if one.url not in others),
            covers=tuple(own),
        )
