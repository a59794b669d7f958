import asyncio
import json
import sqlite3
import sys
from contextlib import closing
from importlib.util import find_spec

import pytest

from deep_inquire.errors import UsageError
from deep_inquire.memory.forgetting.caches import our_caches
from deep_inquire.processor.documents import DocumentIndex, read_document, scan_documents
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Query
from tests.servers.embeddings import EmbeddingServer

MODEL = "Xenova/all-MiniLM-L6-v2"
LAWSUIT = "A supplier has filed a lawsuit against us, and the litigation goes to trial in May."
needs_extra = pytest.mark.skipif(
    not all(map(find_spec, ("huggingface_hub", "onnxruntime", "tokenizers"))),
    reason="the meaning extra is not installed",
)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "notes"
    folder.mkdir()
    (folder / "a.txt").write_text(LAWSUIT)
    (folder / "b.txt").write_text("The kettle ships in March.")
    (folder / "c.txt").write_text("Marketing gets 40,000 euros.")
    return folder


@pytest.fixture
def server(monkeypatch):
    with EmbeddingServer() as server:
        monkeypatch.setenv("LLM_BASE_URL", server.url)
        monkeypatch.setenv("LLM_API_KEY", "secret")
        monkeypatch.setenv("DEEP_INQUIRE_EMBEDDING_MODEL", "server:ideas")
        yield server


async def load(ref):
    return read_document(ref)


async def search(question, folder, index=None, **settings):
    refs, _ = scan_documents([str(folder)], Settings())
    index = index or DocumentIndex(Settings(**settings))
    passages, problems = await index.search(question, refs, load, token_budget=2000)
    return [passage.text for passage in passages], problems


async def fault(folder, **settings):
    found, [problem] = await search("When does the kettle ship?", folder, **settings)
    assert (found, problem.fault) == ([], True)  # though its words would have found a passage
    return problem.message


@pytest.mark.parametrize("question", ["Are we being prosecuted?", "诉讼"])
async def test_other_words_find_a_passage_only_when_a_model_is_set(question, folder, server):
    assert await search(question, folder, embedding_model="") == ([], [])
    assert server.texts == []
    assert await search(question, folder) == ([LAWSUIT], [])
    assert server.keys == {"Bearer secret"}


@pytest.mark.parametrize("question", ["Why do cats purr?", "Is Zenith being prosecuted?"])
async def test_another_subject_or_another_name_finds_nothing(question, folder, server):
    assert await search(question, folder) == ([], [])


async def test_only_the_filing_of_the_company_asked_about_is_sent_or_answers(tmp_path, server):
    (folder := tmp_path / "filings").mkdir()
    for company, rival in (("Acme Corp", "A printer"), ("Borealis Inc.", "Zenith")):
        (folder / f"{company}.md").write_text(
            f"FORM 10-K\n\nFor the fiscal year ended December 31, 2024\n\n{company}\n\n"
            "(Exact name of registrant as specified in its charter)\n\n"
            f"# Proceedings\n\n{rival} has filed a lawsuit against us."
        )
    assert await search("Is Acme being prosecuted?", folder) == (
        ["A printer has filed a lawsuit against us."],
        [],
    )
    assert "Is the company being prosecuted?" in server.texts
    for question in ("Is Zenith being prosecuted?", "is tesla being prosecuted?"):
        assert await search(question, folder) == ([], [])
    assert not any("Zenith" in text for text in server.texts)


async def test_a_passage_is_embedded_once_and_forgetting_covers_its_vector(folder, server, home):
    index = DocumentIndex(Settings())
    await asyncio.gather(*(search("prosecuted", folder, index) for _ in range(3)))
    (folder / "b.txt").write_text("The kettle ships in April.")
    assert await search("boiler", folder) == (["The kettle ships in April."], [])
    assert [sum(word in text for text in server.texts) for word in ("lawsuit", "kettle")] == [1, 2]
    assert home / "cache" / "document-vectors.sqlite3" in our_caches(home)


async def test_vectors_that_are_long_unused_are_dropped(folder, server, home):
    await search("prosecuted", folder)
    with closing(sqlite3.connect(home / "cache" / "document-vectors.sqlite3")) as database:
        with database:
            database.execute("UPDATE vectors SET used_on = used_on - 61")
        await search("prosecuted", folder / "a.txt")
        assert database.execute("SELECT count(*) FROM vectors").fetchone() == (1,)


async def test_past_the_limit_the_best_by_words_are_compared_and_a_note_says_so(folder, server):
    found, [note] = await search("marketing", folder, max_embedded_passages=1)
    assert (found, note.fault) == (["Marketing gets 40,000 euros."], False)
    assert "1 of 3 passages" in note.message
    assert len(server.texts) == 2
    assert "40,000" in server.texts[0]


async def test_a_broad_question_embeds_nothing(folder, server):
    found, _ = await search("Summarise these notes", folder)
    assert (len(found), server.texts) == (3, [])


async def test_an_outage_is_waited_out(folder, server):
    server.faults = [(503, {"error": "busy"})]
    assert await search("prosecuted", folder) == ([LAWSUIT], [])


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ((401, {"error": "who?"}), "refused the API key"),
        ((501, {"error": "start with --embeddings"}), "start with --embeddings"),
        ((200, {"data": [{"embedding": [1.0]}]}), "one embedding for each text"),
        ((200, {"data": [{"embedding": [float("nan")]}] * 3}), "one embedding for each text"),
        ((200, {"data": [{"embedding": [1.0]}] * 3}), "differ in length"),
    ],
)
async def test_a_failing_server_is_an_error_not_a_search_by_words(reply, said, folder, server):
    server.faults = [reply]
    assert said in await fault(folder)


async def test_a_model_that_cannot_be_had_is_named(folder, monkeypatch):
    with pytest.raises(UsageError, match="hub:OWNER/NAME"):
        Settings(embedding_model=MODEL)
    assert "LLM_BASE_URL" in await fault(folder, embedding_model="server:ideas")
    assert "tokenizer.json" in await fault(folder, embedding_model=f"folder:{folder}")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert "'.[meaning]'" in await fault(folder, embedding_model=f"hub:{MODEL}")


def test_the_command_finds_by_meaning_or_fails_with_the_cause(folder, server, cli, monkeypatch):
    done = cli("find", "Are we being prosecuted?", "--docs", folder, "--json")
    assert json.loads(done.stdout)["text"] == LAWSUIT
    monkeypatch.setenv("DEEP_INQUIRE_EMBEDDING_MODEL", "server:other")
    done = cli("find", "kettle", "--docs", folder)
    assert done.returncode != 0
    assert "gives no embeddings by other" in done.stderr


@needs_extra
async def test_a_run_downloads_no_model(folder):
    refs, _ = scan_documents([str(folder)], Settings())
    index = DocumentIndex(Settings(embedding_model="hub:nobody/nothing"))
    evidence = await index.consult(Query(question="kettle", documents=tuple(refs)), load)
    assert "a run does not download" in evidence.problems[0].message


@needs_extra
@pytest.mark.parametrize("tokenizer", ["{", None])
async def test_a_broken_model_is_named(tokenizer, folder, tmp_path, downloaded):
    (tmp_path / "model.onnx").write_text("not a model")
    (tmp_path / "tokenizer.json").write_bytes(
        tokenizer.encode() if tokenizer else (downloaded / "tokenizer.json").read_bytes()
    )
    assert "cannot load" in await fault(folder, embedding_model=f"folder:{tmp_path}")


@pytest.fixture
def downloaded():
    from deep_inquire.processor.meaning.onnx_model import from_hub

    try:
        return from_hub(MODEL, may_download=False)
    except UsageError as error:
        pytest.skip(str(error))


async def test_a_real_model_finds_a_paraphrase_and_not_another_subject(folder, downloaded):
    question = "Is a vendor taking us to court?"
    assert await search(question, folder) == ([], [])
    for model in (f"hub:{MODEL}", f"folder:{downloaded}"):
        assert await search(question, folder, embedding_model=model) == ([LAWSUIT], [])
        assert await search("Why do cats purr?", folder, embedding_model=model) == ([], [])
