from typing import Annotated

import typer

from deep_inquire.cli.output import JsonFlag, print_json, print_note, print_result


def find(
    query: Annotated[str, typer.Argument(help="A question, or words to look for.")],
    docs: Annotated[list[str], typer.Option(help="A file or folder. Can be given again.")],
    top: Annotated[int, typer.Option(min=1, help="The most passages to print.")] = 10,
    json: JsonFlag = False,
) -> None:
    """Print the passages of your documents that best answer a query."""
    import asyncio
    import sys

    from deep_inquire.errors import RunError, UsageError
    from deep_inquire.processor.documents import DocumentIndex, read_document, scan_documents
    from deep_inquire.settings import Settings

    if not query.strip():
        raise UsageError("The query is empty")
    settings = Settings()
    refs, skipped = scan_documents(docs, settings)
    search = DocumentIndex(settings).search(
        query, refs, lambda ref: asyncio.to_thread(read_document, ref), token_budget=sys.maxsize
    )
    passages, problems = asyncio.run(search)
    for problem in (*skipped, *problems):
        if problem.fault:
            raise RunError(problem.message)
        print_note(problem.message)
    if not passages:
        print_note("No passage speaks to the query.")
    for rank, passage in enumerate(passages[:top], 1):
        if json:
            fields = ("url", "title", "page", "text", "score", "heading")
            print_json({name: getattr(passage, name) for name in fields})
        else:
            place = f"p. {passage.page}" if passage.page else passage.heading
            source = ", ".join(filter(None, dict.fromkeys((passage.title, place))))
            print_result(
                f"{rank}. {source} ({passage.score:.2f})\n{passage.url}\n\n{passage.text}\n"
            )
