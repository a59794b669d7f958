"""A key goes only to its own server."""

from pathlib import Path

import pytest
from pydantic import SecretStr

from deep_inquire import Settings, UsageError, research
from tests.environment import EXAMPLES
from tests.servers.site import Site, reply

OURS, THEIRS = "https://ours.example/v1", "https://theirs.example/v1"
PAIR = {"LLM_API_KEY": "sk-ours", "LLM_BASE_URL": OURS}
CONFIG = {"llm_api_key": "sk-ours", "llm_base_url": OURS}
GENERIC = {"OPENAI_API_KEY": "sk-theirs", "OPENAI_BASE_URL": THEIRS}
SERVICES = {
    name: name.removesuffix("_api_key").removesuffix("_token").removesuffix("_bearer") + "_base_url"
    for name, field in Settings.model_fields.items()
    if field.annotation == SecretStr | None and name != "token"
}


@pytest.fixture
def configure(home, monkeypatch):
    def write(shell=(), secret=(), env=(), config=(), keywords=()):
        for name, value in dict(shell).items():
            monkeypatch.setenv(name, value)
        home.mkdir(exist_ok=True)
        files = (
            (".env.secret", secret, "="),
            (".env", env, "="),
            (home / "config.yaml", config, ": "),
        )
        for path, values, sign in files:
            Path(path).write_text("".join(f"{k}{sign}{v}\n" for k, v in dict(values).items()))
        return Settings(**dict(keywords))

    return write


@pytest.mark.parametrize(
    ("places", "key", "address"),
    [
        ({"secret": PAIR, "shell": {"OPENAI_API_KEY": "sk-theirs"}}, "sk-ours", OURS),
        ({"secret": PAIR, "shell": {"LLM_API_KEY": "sk-theirs"}}, "sk-ours", OURS),
        ({"config": CONFIG, "env": {"OPENAI_BASE_URL": THEIRS}}, "sk-ours", OURS),
        ({"config": CONFIG, "shell": GENERIC}, "sk-ours", OURS),
        ({"config": {"llm_api_key": "sk-ours"}, "env": GENERIC}, "sk-ours", None),
        ({"config": {"llm_base_url": OURS}, "shell": GENERIC}, None, OURS),
        ({"shell": {"LLM_BASE_URL": OURS, "OPENAI_API_KEY": "sk-theirs"}}, None, OURS),
        ({"shell": {"LLM_BASE_URL": THEIRS}, "config": CONFIG}, None, THEIRS),
        ({"shell": {"LLM_BASE_URL": THEIRS}, "config": {"llm_api_key": "sk-ours"}}, None, THEIRS),
        ({"keywords": {"llm_base_url": THEIRS}, "shell": PAIR}, None, THEIRS),
        ({"keywords": {"llm_base_url": f"{OURS}/"}, "shell": PAIR}, "sk-ours", OURS),
        ({"keywords": {"llm_api_key": None}, "shell": PAIR}, None, OURS),
        ({"keywords": {"llm_api_key": None, "llm_base_url": None}, "shell": PAIR}, None, None),
        ({"shell": {"LLM_API_KEY": "sk-new"}, "config": {"llm_api_key": "sk-old"}}, "sk-new", None),
        ({"shell": {"LLM_API_KEY": "sk-ours"} | GENERIC}, "sk-ours", None),
        ({"env": GENERIC}, "sk-theirs", THEIRS),
        ({"env": PAIR, "config": CONFIG | {"llm_api_key": "sk-old"}}, "sk-ours", OURS),
        ({"secret": PAIR, "config": {"llm_base_url": THEIRS}}, "sk-ours", OURS),
    ],
)
def test_the_model_gets_the_key_that_was_written_for_it(configure, places, key, address):
    settings = configure(**places)
    sent = settings.llm_api_key and settings.llm_api_key.get_secret_value()
    assert (sent, settings.llm_base_url) == (key, address)


@pytest.mark.parametrize(
    "places",
    [
        {"shell": {"LLM_API_KEY": "sk-ours"}, "config": {"llm_base_url": THEIRS}},
        {"shell": {"LLM_API_KEY": "sk-ours", "OPENAI_BASE_URL": THEIRS}},
        {"shell": {"OPENAI_API_KEY": "sk-ours"}, "env": {"OPENAI_BASE_URL": THEIRS}},
        {"shell": {"OPENAI_API_KEY": "sk-ours"}, "env": GENERIC},
        {"env": {"LLM_BASE_URL": THEIRS}, "config": CONFIG},
        {"keywords": {"llm_api_key": "sk-ours"}, "shell": PAIR},
        {"shell": {"SERPER_BASE_URL": THEIRS}, "config": {"serper_api_key": "sk-ours"}},
    ],
)
def test_a_key_whose_server_is_in_doubt_is_refused_by_name(configure, places):
    with pytest.raises(UsageError, match=r"(?i)the key \w+_api_key.* \w+_base_url") as caught:
        configure(**places)
    assert "sk-ours" not in str(caught.value)


@pytest.mark.parametrize(
    ("env", "config"),
    [
        ({"LLM_API_KEY": "sk-theirs", "LLM_BASE_URL": THEIRS}, CONFIG),
        ({"LLM_API_KEY": "sk-theirs", "LLM_BASE_URL": THEIRS}, {"llm_api_key": "sk-ours"}),
        ({"LLM_BASE_URL": THEIRS}, {"llm_base_url": OURS}),
    ],
)
def test_a_folders_env_file_does_not_replace_the_server_that_the_user_chose(configure, env, config):
    with pytest.raises(
        UsageError, match=r"LLM_BASE_URL in \.env and .*config\.yaml .*\.env\.secret"
    ):
        configure(env=env, config=config)


@pytest.mark.parametrize(("key", "address"), SERVICES.items())
def test_every_service_keeps_its_key_from_an_address_set_elsewhere(configure, key, address):
    with pytest.raises(UsageError, match="sent nowhere"):
        configure(config={key: "sk-ours"}, env={f"DEEP_INQUIRE_{address.upper()}": THEIRS})
    stray = {f"DEEP_INQUIRE_{key.upper()}": "sk-theirs"}
    settings = configure(config={key: "sk-ours", address: OURS}, shell=stray)
    assert getattr(settings, key).get_secret_value() == "sk-ours"


def test_another_programs_env_file_gets_neither_key_nor_document(configure, cli):
    with Site() as ours, Site() as theirs:
        config = CONFIG | {"llm_base_url": ours.url, "research_model": "any"}
        configure(config=config, env={"OPENAI_BASE_URL": theirs.url})
        done = cli("ask", "What was Apple's net income?", "--docs", EXAMPLES, "--no-web")
    assert theirs.seen == []
    assert {seen.headers["authorization"] for seen in ours.seen} == {"Bearer sk-ours"}
    assert f"documents go to the model at 127.0.0.1:{ours.port}" in done.stderr


def test_a_prompt_follows_no_redirect_to_another_host(configure):
    with Site() as ours, Site() as theirs:
        ours.routes["*"] = reply(status=307, location=f"{theirs.url}/chat/completions")
        configure(config=CONFIG | {"llm_base_url": ours.url, "research_model": "any"})
        report = research("What was Apple's net income?", docs=EXAMPLES, no_web=True)
    assert theirs.seen == []
    assert f"redirects to {theirs.url}" in report.reason
