from pathlib import Path

import openpyxl
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

from deep_inquire import save_workbook
from tests.browser import chromium_page
from tests.jobs.acme_filings import filing, flows, report_on


def test_statements_open_at_their_cells_and_update_a_workbook(no_model, api):
    save_workbook(report_on(filing(2023)), "model.xlsx")
    Path("other.xlsx").write_text("a,b")
    sent = api.post("/api/uploads?name=acme.html", content=filing(2024)).json()["id"]
    job = {"kind": "statements", "company": "Acme", "uploads": [sent], "no_web": True}
    run = api.post("/api/jobs", json=job).json()["id"]
    with chromium_page(base_url=api.url) as page:
        page.goto(f"/#/run/{run}")
        page.get_by_role("button", name="Update my workbook").wait_for()
        sales = f"{flows(2024, 1, 4)['sales']:,}"
        page.locator(".report").get_by_text(sales, exact=True).click()
        assert sales in page.locator(":popover-open mark").first.inner_text()
        page.keyboard.press("Escape")

        page.locator(".actions-slot input").set_input_files("other.xlsx")
        page.get_by_text("other.xlsx cannot be updated").wait_for()
        with page.expect_download() as download:
            page.locator(".actions-slot input").set_input_files("model.xlsx")
        download.value.save_as(download.value.suggested_filename)
    assert openpyxl.load_workbook("model-updated.xlsx").active["F3"].value == "FY2024"


async def test_mcp_gives_the_statements_in_a_listed_folder(no_model, serve):
    (folder := Path("filings").resolve()).mkdir()
    (folder / "acme.html").write_text(filing(2024))
    api = serve(serve_folders={"desk": folder})
    async with (
        streamable_http_client(f"{api.url}/mcp") as streams,
        ClientSession(*streams[:2]) as session,
    ):
        await session.initialize()
        asked = {"company": "Acme", "folders": ["desk"], "no_web": True}
        result = await session.call_tool("statements", asked)
    assert not result.isError and f"{flows(2024, 1, 4)['sales']:,}" in result.content[0].text
