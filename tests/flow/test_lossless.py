import json
import time

import pytest

from tests.chunks import ending, report
from tests.environment import EXAMPLES
from tests.flow.conftest import TEST_NODES, lossless, speaking_our_messages, started, wiring

pytestmark = pytest.mark.slow


def test_3000_chunks_arrive_whole_and_in_order_at_a_slow_reader_over_a_lossy_link(
    tmp_path_factory,
):
    nodes = wiring("dataflow.yml")
    speaking_our_messages(nodes["research-generator"], "flood.py")
    lossy = {"id": "lossy", "path": str(TEST_NODES / "lossy.py"), "inputs": {}, "outputs": []}
    for node, port in [
        ("research-generator", "brief"),
        ("research-planner", "chunks"),
        ("article-processor", "documents"),
    ]:
        lossy["inputs"][port] = nodes[node]["inputs"][port]
        lossy["outputs"].append(port)
        nodes[node]["inputs"][port] = lossless(f"lossy/{port}")

    with started(nodes | {"lossy": lossy}, tmp_path_factory.mktemp("flow")) as flow:
        flags = ["--docs", EXAMPLES, "--no-web", "--depth", "shallow"]
        terminal = flow.terminal("How did Apple's margins change? 3000", flags=flags)
        terminal.stdin.close()
        chunks = []
        for line in terminal.stdout:
            chunks.append(json.loads(line))
            time.sleep(3 if len(chunks) == 1 else 0.0003)

    assert (terminal.wait(), ending(chunks)["status"]) == (0, "complete")
    assert report(chunks) == "".join(f"第{piece}条 " for piece in range(3000))
