import pytest

from deep_inquire import research
from tests.servers.sec import SecServer


@pytest.fixture
def figures_report(monkeypatch):
    """A real run on two made-up companies' filings."""
    with SecServer() as sec:
        for name, value in sec.env().items():
            monkeypatch.setenv(name, value)
        report = research("Compare Acme and Globex revenue growth over the last 3 quarters")
    assert report.status == "complete"
    return report
