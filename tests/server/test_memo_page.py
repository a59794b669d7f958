import base64
import io
from pathlib import Path

import docx
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

from tests.browser import chromium_page
from tests.memo.papers import write_memo, write_reports


def test_a_memo_is_checked_and_downloaded_on_a_phone_by_keyboard(no_model, api):
    Path("locked.docx").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    with chromium_page(base_url=api.url) as page:
        page.set_viewport_size({"width": 375, "height": 700})
        page.goto("/#/memo")
        page.get_by_label("Sources.").set_input_files(list(Path(write_reports()).iterdir()))
        page.get_by_label("Memo:").set_input_files("locked.docx")
        page.get_by_role("button", name="Check").press("Enter")
        page.get_by_text("Cannot read locked.docx: it is encrypted").wait_for()

        page.get_by_label("Memo:").set_input_files(write_memo())
        page.get_by_role("button", name="Check").press("Enter")
        page.get_by_role("heading", name="8 statements: 2 contradicted").wait_for()
        assert "the evidence has $61 million" in page.locator(".findings li").first.inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        page.keyboard.press("Tab")
        with page.expect_download() as download:
            page.keyboard.press("Enter")
        assert download.value.suggested_filename == "memo-checked.docx"
        assert len(docx.Document(str(download.value.path())).comments) == 3


async def test_mcp_checks_a_memo_given_as_text_or_in_a_listed_folder(no_model, serve):
    write_memo(f"{write_reports()}/memo.docx")
    write_memo("outside.docx")
    api = serve(serve_folders={"desk": Path("filings").resolve()})
    async with (
        streamable_http_client(f"{api.url}/mcp") as streams,
        ClientSession(*streams[:2]) as session,
    ):
        await session.initialize()
        text, file, outside, not_word = [
            await session.call_tool("check_memo", {**memo, "folders": ["desk"]})
            for memo in (
                {"text": "# Talmar 2025\n\nRevenue was $910 million. Net income was $97 million."},
                {"file": "desk/memo.docx", "commented": True},
                {"file": "desk/../outside.docx"},
                {"text": "Revenue was $910 million.", "commented": True},
            )
        ]
    assert text.structuredContent["statements"][0]["right"] == "$83 million"
    assert file.structuredContent["summary"].startswith("8 statements: 2 contradicted")
    assert [block.type for block in text.content] == ["text"]
    attached = file.content[1].resource
    assert str(attached.uri).endswith("/memo-checked.docx")
    assert len(docx.Document(io.BytesIO(base64.b64decode(attached.blob))).comments) == 3
    assert not_word.isError and "Only a Word memo" in not_word.content[0].text
    assert outside.isError
    assert "has no document" in outside.content[0].text
