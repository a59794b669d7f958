"""Cards on the page, and the routes that open a run's files."""

import io
from pathlib import Path

import lxml.html
import openpyxl

from tests.browser import chromium_page
from tests.reading.drawn import drawn, rows

FILING = Path(__file__).parents[1] / "answers/cases/two-years/nrvk-20251231.htm"
LINES = (("In millions of dollars", "FY2024", "FY2023"), ("Revenue", "1,250", "1,100"))
LINES += (("Operating income", "300", "210"), ("Net income", "250", "125"))
SCRIPT = "<script>document.title = 'ran'</script><img src='/healthz'>"


def finished_run(api, question, **files):
    uploads = [
        api.post("/api/uploads", params={"name": name}, content=data).json()["id"]
        for name, data in files.items()
    ]
    api.events(session := api.start(question, uploads=uploads, no_web=True))
    return session


def first_card(api, session):
    report = lxml.html.fromstring(api.get(f"{session}/report").text)
    return lxml.html.fromstring(api.get(report.find_class("value")[0].get("data-card")).text)


def workbook():
    book = openpyxl.Workbook()
    for row in (("Harbor annual results",), (), *LINES):
        book.active.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_a_workbook_opens_at_its_cell_until_it_changes(no_model, api, home):
    data = workbook()
    session = finished_run(api, "What was net income in FY2023?", **{"Our model.xlsx": data})
    (name,) = first_card(api, session).xpath("//h4/a")
    opened = lxml.html.fromstring(api.get(name.get("href")).text)

    assert name.text == "Our model.xlsx" and name.get("href").endswith("#cited")
    assert opened.get_element_by_id("cited").text == "125"
    source = name.get("href").partition("?")[0]
    assert api.get(source, params={"download": True}).content == data

    (path,) = home.glob("uploads/*/*.xlsx")
    path.write_text("something that the run never read")
    for refused in (api.get(source), api.get(source, params={"download": True})):
        assert refused.status_code == 410 and "has changed since the run" in refused.text
        assert "Net income" in refused.text and "never read" not in refused.text
    card = first_card(api, session)
    assert "has changed" in card.text_content() and not card.xpath("//a")
    for route in (
        "sources/E999",
        "sources/Our%20model.xlsx",
        "sources/E1/pages/1",
        "card?key=F999",
    ):
        assert api.get(f"{session}/{route}").status_code == 404


def test_on_the_page_a_figure_opens_its_pdf_page_and_a_filing_runs_nothing(no_model, api, home):
    pdf = drawn(rows(80, (72, 300, 400), ("Harbor annual results",), (), *LINES))
    of_pdf = finished_run(api, "What was the net margin in FY2024?", **{"harbor.pdf": pdf})
    html = FILING.read_text() + SCRIPT
    of_html = finished_run(api, "Norvik's revenue in fiscal 2025", **{"10-k.htm": html.encode()})

    with chromium_page(base_url=api.url, viewport={"width": 1280, "height": 800}) as page:
        page.set_default_timeout(15_000)
        page.goto(f"/#/run/{of_pdf.rpartition('/')[2]}")
        (margin := page.locator(".value").first).focus()
        top = margin.bounding_box()["y"]
        page.keyboard.press("Enter")
        with page.expect_response("**/pages/1") as picture:
            page.locator(".proof .input").first.click()
        assert picture.value.headers["content-type"] == "image/webp"
        assert page.locator(".proof mark").first.inner_text() == "250"
        assert page.locator(".proof rect.hit").first.is_visible()
        assert margin.bounding_box()["y"] == top
        address = page.get_by_role("link", name="harbor.pdf").last.get_attribute("href")
        assert address.endswith("#page=1") and api.get(address).content == pdf
        page.get_by_role("button", name="Back").click()
        page.locator(".proof mfrac").wait_for()
        page.keyboard.press("Escape")
        assert margin.evaluate("button => button === document.activeElement")

        page.get_by_text("Research steps and thinking").click()
        page.locator("[data-node^=observation] .node").first.click()
        page.get_by_text("Full input and output").wait_for()
        assert str(home) not in page.content()
        page.keyboard.press("Escape")

        card = first_card(api, of_html)
        tab = page.context.browser.new_page()
        tab.goto(api.url + card.xpath("//h4/a/@href")[0])
        assert tab.locator(":target").inner_text() == "(In millions)"
        assert tab.title() != "ran" and tab.evaluate("origin") == "null"

        check_that_the_appendix_stays_open_while_the_report_grows(page)


def check_that_the_appendix_stays_open_while_the_report_grows(page):
    versions = iter(
        f"{'<p>Words.</p>' * n}<details><summary>More</summary>{'<p>Sums.</p>' * n}</details>"
        for n in (1, 3)
    )
    page.route("**/growing/report", lambda route: route.fulfill(body=next(versions)))
    page.evaluate("""async () => {
        const { ReportView } = await import("/page/report.js");
        window.view = new ReportView("/growing");
        document.querySelector("main").replaceChildren(view.element);
        view.refresh();
    }""")
    page.get_by_text("More", exact=True).click()
    page.evaluate("view.refresh()")
    page.get_by_text("Sums.").nth(2).wait_for()
    assert page.locator(".report").inner_text().split() == ["Words."] * 3 + ["More"] + ["Sums."] * 3
