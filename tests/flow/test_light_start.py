import subprocess
import sys

NODE = """
import sys
from datetime import date
import deep_inquire.flow.agent
from deep_inquire.flow.arrow import column
import pyarrow as pa

days = column(tuple[date, ...])
assert pa.array([[date(2025, 3, 1)]], days.type).to_pylist() == [[date(2025, 3, 1)]]
assert not {"pandas", "mcp", "mcp.server"} & sys.modules.keys()

import pandas
from mofa.utils.files.read import pd
assert isinstance(pd.Series([1]), pandas.Series)
"""


def test_a_node_starts_without_pandas_and_mcp_and_can_still_use_them():
    done = subprocess.run([sys.executable, "-c", NODE], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
