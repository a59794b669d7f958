"""What the tests of grids share."""

from contextlib import contextmanager

from tests.servers.sec import SecServer

M = 10**6
# Acme's quarters of 2024 are 180, 190, 200 and 210; Globex's are 400 more.
ACME, GLOBEX = 780 * M, 2380 * M


@contextmanager
def sec_serving(monkeypatch, **options):
    with SecServer(**options) as sec:
        for name, value in sec.env().items():
            monkeypatch.setenv(name, value)
        yield sec


def by_place(report):
    return {(cell.row, cell.column): cell for cell in report.cells}


def facts_fetched(sec):
    return [request.path[-6] for request in sec.requests if "companyfacts" in request.path]
