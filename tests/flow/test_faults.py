"""The short form of `python -m benchmarks.faults`."""

import random

import pytest

from tests.flow.faults import KILLS, RIG_FAULTS, check, dataflow_under_faults

RANDOM = random.Random(3)
CHOSEN = [
    *RANDOM.sample([name for name in RIG_FAULTS if "silent" not in name], 1),
    *RANDOM.sample([*KILLS], 1),
    "stop the terminal at 5-0",
    "lock the store briefly at 2-0",
    "fill the store at 2-0",
]


@pytest.fixture(scope="module")
def flow(tmp_path_factory):
    with dataflow_under_faults(tmp_path_factory.mktemp("flow")) as flow:
        yield flow


@pytest.mark.parametrize("name", CHOSEN)
def test_a_run_ends_once_with_a_true_status(flow, name):
    assert (check(flow, name) == "interrupted") == name.startswith("fill")
