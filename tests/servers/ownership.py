"""Made-up Forms 4 and 13F, laid out as EDGAR's archive has them."""

from xml.sax.saxutils import escape

from tests.servers.sec import SecServer

CHIEF = (71, "STONE MARGARET L", "Chief Executive Officer")
DIRECTOR = (72, "Okafor Daniel", "")
ACME, GLOBEX = ("ACME CORP", "000111101"), ("GLOBEX INC", "000222102")
INITECH, HOOLI = ("INITECH INC", "000333103"), ("HOOLI & CO", "000444104")


def trade(day, code, shares, price="", security="Common Stock", kind="nonDerivative"):
    priced = f"<value>{price}</value>" if price != "" else '<footnoteId id="F1"/>'
    return f"""<{kind}Transaction><securityTitle><value>{security}</value></securityTitle>
    <transactionDate><value>{day}</value></transactionDate>
    <transactionCoding><transactionCode>{code}</transactionCode></transactionCoding>
    <transactionAmounts><transactionShares><value>{shares}</value></transactionShares>
    <transactionPricePerShare>{priced}</transactionPricePerShare><transactionAcquiredDisposedCode>
    <value>{"A" if code in "PAM" else "D"}</value></transactionAcquiredDisposedCode>
    </transactionAmounts></{kind}Transaction>"""


def form_4(owner, *trades, amends="", issuer=1):
    cik, name, title = owner
    role = f"<isOfficer>1</isOfficer><officerTitle>{title}</officerTitle>"
    return f"""<?xml version="1.0"?>\n<ownershipDocument>
    <documentType>{"4/A" if amends else "4"}</documentType>
    <periodOfReport>2024-05-01</periodOfReport>
    <dateOfOriginalSubmission>{amends}</dateOfOriginalSubmission>
    <issuer><issuerCik>{issuer:010}</issuerCik><issuerName>Acme Corp</issuerName></issuer>
    <reportingOwner><reportingOwnerId><rptOwnerCik>{cik:010}</rptOwnerCik>
    <rptOwnerName>{name}</rptOwnerName></reportingOwnerId><reportingOwnerRelationship>
    {role if title else "<isDirector>true</isDirector>"}</reportingOwnerRelationship>
    </reportingOwner><nonDerivativeTable>{"".join(trades)}</nonDerivativeTable>
    <footnotes><footnote id="F1">Units vest over
    four years.</footnote></footnotes></ownershipDocument>"""


def information_table(rows):
    """Each row is (issuer, shares, value), and then "Put" or "Call" if it is one."""
    entries = "".join(
        f"<n1:infoTable><n1:nameOfIssuer>{escape(name)}</n1:nameOfIssuer>"
        f"<n1:titleOfClass>COM</n1:titleOfClass><n1:cusip>{cusip}</n1:cusip>"
        f"<n1:value>{value}</n1:value><n1:shrsOrPrnAmt><n1:sshPrnamt>{shares}</n1:sshPrnamt>"
        "<n1:sshPrnamtType>SH</n1:sshPrnamtType></n1:shrsOrPrnAmt>"
        f"{''.join(f'<n1:putCall>{one}</n1:putCall>' for one in option)}</n1:infoTable>\n"
        for (name, cusip), shares, value, *option in rows
    )
    space = "http://www.sec.gov/edgar/document/thirteenf/informationtable"
    return f'<n1:informationTable xmlns:n1="{space}">\n{entries}</n1:informationTable>'


def cover(quarter, rows, amendment=""):
    return f"""<?xml version="1.0"?><edgarSubmission xmlns="http://www.sec.gov/edgar/thirteenffiler">
    <headerData><submissionType>13F-HR{"/A" * bool(amendment)}</submissionType></headerData>
    <formData><coverPage>
    <reportCalendarOrQuarter>{quarter[5:]}-{quarter[:4]}</reportCalendarOrQuarter>
    <amendmentInfo><amendmentType>{amendment}</amendmentType></amendmentInfo>
    <filingManager><name>Northwind Capital LP</name></filingManager></coverPage>
    <summaryPage><tableEntryTotal>{len(rows)}</tableEntryTotal>
    <tableValueTotal>{sum(row[2] for row in rows)}</tableValueTotal></summaryPage>
    </formData></edgarSubmission>"""


class OwnershipServer(SecServer):
    """Acme's insiders file under CIK 1, and Northwind Capital, which is not listed, under 9."""

    def __init__(self, filers=None):
        super().__init__(filers=filers)
        self.managers = {9: "Northwind Capital LP"}
        self._listed = {}
        for cik in (1, 2, 9):
            self._list(cik)
        self.replies["/LATEST/search-index"] = self._filers

    def file_4(self, filed, first_trade, document):
        form = "4/A" if "4/A" in document else "4"
        folder = self._file(1, form, filed, first_trade, "xslF345X05/form4.xml")
        self.replies[f"{folder}/form4.xml"] = document
        return f"{folder}/form4.xml"

    def file_13f(self, filed, quarter, *rows, amendment="", cik=9):
        form = "13F-HR/A" if amendment else "13F-HR"
        folder = self._file(cik, form, filed, quarter, "xslForm13F_X02/primary_doc.xml")
        files = {"primary_doc.xml": cover(quarter, rows, amendment)}
        files["50240.xml"] = information_table(rows)
        self.replies |= {f"{folder}/{name}": body for name, body in files.items()}
        items = [{"name": name} for name in ("index.html", *files)]
        self.replies[f"{folder}/index.json"] = {"directory": {"item": items}}
        return f"{folder}/50240.xml"

    def _list(self, cik):
        names = ("accessionNumber", "form", "filingDate", "reportDate", "primaryDocument")
        columns = self._listed.setdefault(cik, {name: [] for name in names})
        self.replies[f"/submissions/CIK{cik:010}.json"] = {"filings": {"recent": columns}}
        return columns

    def _file(self, cik, *row):
        columns = self._list(cik)
        accession = f"{cik:010}-24-{len(columns['form']):06}"
        for column, value in zip(columns.values(), (accession, *row), strict=True):
            column.insert(0, value)
        return f"/Archives/edgar/data/{cik}/{accession.replace('-', '')}"

    def _filers(self, request):
        typed = request.query.get("keysTyped", "?").lower()
        named = {cik: name for cik, name in self.managers.items() if typed in name.lower()}
        hits = [{"_id": str(cik), "_source": {"entity": name}} for cik, name in named.items()]
        return {"hits": {"hits": hits}}
