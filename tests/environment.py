import os
from pathlib import Path

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
GUARD = ROOT / "tests" / "guard"
USER_ENVIRONMENT = dict(os.environ)


def isolate(monkeypatch, tmp_path):
    """Gives this process and its children an empty home, which is returned, and no settings."""
    for name in list(os.environ):
        ours = name.startswith(("DEEP_INQUIRE_", "LLM_", "OPENAI_", "SERPER_", "SEC_"))
        if ours or name.upper().endswith(("_API_KEY", "_TOKEN", "_PROXY")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DEEP_INQUIRE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, (GUARD, ROOT))))
    # Clients written in Rust or C go round the guard, but they obey a proxy that is not there.
    monkeypatch.setenv("HTTPS_PROXY", "http://127.0.0.1:9")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "home"
