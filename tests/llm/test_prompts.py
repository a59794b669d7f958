import subprocess
import sys

import pytest

from deep_inquire.llm import load_prompt


def test_a_prompt_is_filled_once_and_misses_no_variable(tmp_path, monkeypatch):
    (tmp_path / "greeter/prompts").mkdir(parents=True)
    (tmp_path / "greeter/__init__.py").touch()
    (tmp_path / "greeter/prompts/hello.txt").write_text("Hello, $name.\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert load_prompt("greeter", "hello", name="$5 $name") == "Hello, $5 $name."
    with pytest.raises(KeyError, match="name"):
        load_prompt("greeter", "hello")


def test_importing_the_client_does_not_import_the_sdk():
    code = "import sys, deep_inquire.llm; sys.exit('httpx' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
