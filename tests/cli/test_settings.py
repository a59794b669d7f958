from pathlib import Path

import pytest

from deep_inquire import Settings, UsageError


def test_keywords_win_over_the_environment_then_the_env_files_then_the_config(home, monkeypatch):
    home.mkdir()
    (home / "config.yaml").write_text("research_model: config\n")
    assert Settings().research_model == "config"
    Path(".env").write_text("LLM_MODEL_NAME=env-file\n")
    assert Settings().research_model == "env-file"
    Path(".env.secret").write_text("export LLM_MODEL_NAME='secret-file'\n")
    assert Settings().research_model == "secret-file"
    monkeypatch.setenv("LLM_MODEL_NAME", "variable")
    assert Settings().research_model == "variable"
    assert Settings(research_model="keyword").research_model == "keyword"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_on_windows_read_the_same(home, encoding):
    home.mkdir()
    Path(".env").write_bytes("OPENAI_API_KEY=007\r\n# café\r\n".encode(encoding))
    (home / "config.yaml").write_bytes("max_iterations: 2\r\n# café\r\n".encode(encoding))
    settings = Settings()
    assert (settings.llm_api_key.get_secret_value(), settings.max_iterations) == ("007", 2)


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("max_iteration: 2", "did you mean max_iterations"),
        ("max_iterations: 0", "max_iterations in .*config.yaml"),
        ("depths: {medium: {round: 2}}", "at medium, at round"),
        ("- a list", "name: value"),
        ("llm_api_key: 'sk-secret\nmore: [", "not valid YAML"),
        ("llm_api_key: [sk-secret]", "llm_api_key"),
    ],
)
def test_a_bad_config_names_the_setting_and_never_its_value(home, config, cause):
    home.mkdir()
    (home / "config.yaml").write_text(config)
    with pytest.raises(UsageError, match=cause) as caught:
        Settings()
    assert "sk-secret" not in str(caught.value)
