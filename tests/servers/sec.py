"""A local SEC EDGAR. It serves a folder of recorded replies, or made-up companies."""

import gzip
import re
from datetime import date, timedelta
from pathlib import Path

from tests.servers.canned import CannedServer

CONTACT = "Test Runner test@example.com"


class Filer:
    """A made-up company, which files as real ones do: no fourth quarter, cash flow to date."""

    def __init__(self, ticker, title, cik):
        self.ticker, self.title, self.cik = ticker, title, cik
        self.facts = {}
        self.filings = {}

    def report(self, tag, start, end, value, *, filed, form, unit="USD", fy=None):
        taxonomy, _, name = tag.rpartition(":")
        number = len(self.filings) + 1
        accession = self.filings.setdefault((str(filed), form), f"{self.cik:010}-24-{number:06}")
        row = {"end": str(end), "val": value, "accn": accession, "form": form, "filed": str(filed)}
        row |= {"fy": fy or int(str(end)[:4]), "fp": "FY"} | (
            {"start": str(start)} if start else {}
        )
        concept = self.facts.setdefault(taxonomy or "us-gaap", {}).setdefault(name, {"units": {}})
        concept["units"].setdefault(unit, []).append(row)

    def year(self, start, quarter_ends, lines, *, unit="USD", fy=None):
        """Files a year. `lines` gives each tag's quarters; Assets and the like are balances."""
        start = date.fromisoformat(start)
        ends = [date.fromisoformat(end) for end in quarter_ends]
        for n, end in enumerate(ends):
            form = "10-K" if n == 3 else "10-Q"
            filing = {"filed": end + timedelta(35), "form": form, "unit": unit, "fy": fy}
            for tag, values in lines.items():
                if re.search(r"^Assets|Equity$|CarryingValue|Debt", tag):
                    self.report(tag, None, end, values[n], **filing)
                    continue
                self.report(tag, start, end, sum(values[: n + 1]), **filing)
                if 0 < n < 3 and not re.search("NetCash|Payments", tag):
                    self.report(tag, ends[n - 1] + timedelta(1), end, values[n], **filing)
        return self


def made_up_filers():
    """Acme (ACME) keeps calendar years; Globex (GLBX) ends its years in January."""
    acme, globex = Filer("ACME", "Acme Corp", 1), Filer("GLBX", "GLOBEX INC /DE/", 2)
    for n, year in enumerate((2022, 2023, 2024)):
        for filer, start, ends, size in (
            (acme, f"{year}-01-01", ("03-31", "06-30", "09-30", "12-31"), 100),
            (globex, f"{year}-02-01", ("04-30", "07-31", "10-31", "01-31"), 500),
        ):
            revenue = [(size + 10 * (4 * n + quarter)) * 10**6 for quarter in range(4)]
            lines = {
                "Revenues": revenue,
                "NetIncomeLoss": [value // 10 for value in revenue],
                "NetCashProvidedByUsedInOperatingActivities": [value // 5 for value in revenue],
                "PaymentsToAcquirePropertyPlantAndEquipment": [4 * 10**6] * 4,
                "Assets": [value * 8 for value in revenue],
                "StockholdersEquity": [value * 2 for value in revenue],
            }
            filer.year(start, [f"{year + (end == '01-31')}-{end}" for end in ends], lines)
    return [acme, globex]


class SecServer(CannedServer):
    """`with SecServer(data / "sec") as sec`, or `SecServer(filers=…)`; then use `sec.env()`."""

    def __init__(self, folder=None, filers=None):
        super().__init__()
        self._folder = Path(folder) if folder else None
        filers = [] if folder else filers or made_up_filers()
        if filers:
            self.replies["/files/company_tickers.json"] = {
                str(n): {"cik_str": f.cik, "ticker": f.ticker, "title": f.title}
                for n, f in enumerate(filers)
            }
        for filer in filers:
            facts = {"cik": filer.cik, "entityName": filer.title, "facts": filer.facts}
            self.replies[f"/api/xbrl/companyfacts/CIK{filer.cik:010}.json"] = facts

    def env(self):
        return {"SEC_BASE_URL": self.url, "SEC_USER_AGENT": CONTACT, "DEEP_INQUIRE_FINANCE": "sec"}

    def reply_to(self, request):
        if "@" not in request.headers.get("User-Agent", ""):
            return 403, "Your request originates from an undeclared automated tool"
        name = re.sub(r"^/(?:files/|api/xbrl/)?", "", request.path)
        if self._folder and request.path not in self.replies:
            recorded = self._folder / f"{name}.gz"
            if recorded.is_file():
                return gzip.decompress(recorded.read_bytes())
        return super().reply_to(request)
