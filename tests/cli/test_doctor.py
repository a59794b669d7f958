from deep_inquire.cli.diagnosis import diagnose
from tests.chunks import parse
from tests.llm.scripted import whole
from tests.rig import LLM_KEY, Fault
from tests.servers.canned import CannedServer
from tests.servers.sec import SecServer


def checks(done):
    return {check["name"]: check for check in parse(done.stdout)}


def test_a_sound_set_up_passes_one_real_call_of_each_kind(rig, cli, monkeypatch):
    with SecServer() as sec, CannedServer({"/stable/quote": (401, {})}) as fmp:
        chosen = {"DEEP_INQUIRE_FINANCE": "sec,fmp", "DEEP_INQUIRE_SEARCH_ENGINES": "serper"}
        for name, value in (sec.env() | chosen | {"FMP_API_KEY": "wrong"}).items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("FMP_BASE_URL", fmp.url)
        done = cli("doctor", "--json")
    found = parse(done.stdout)
    assert done.returncode == 0, done.stdout
    assert [(check["name"], check["status"]) for check in found] == [
        *(
            (name, "ok")
            for name in [
                "settings",
                "store",
                "model",
                "model",
                "model",
                "search",
                "page",
                "finance",
            ]
        ),
        ("finance", "note"),
        ("dora", "ok"),
    ]
    assert "FMP_API_KEY" in found[-2]["detail"]
    assert [call.note for call in rig.requests("llm")] == ["", "Capital", ""]
    assert len(rig.requests("search")) == len(rig.requests("page")) == 1


def until(name):
    """The checks up to the first of this name, which spares starting a dataflow."""
    for check in diagnose(no_web=False, tell=print):
        yield check
        if check.name == name:
            return


def test_each_bad_key_is_named_with_its_remedy(rig):
    rig.faults |= {Fault.LLM_BAD_KEY, Fault.SEARCH_NO_CREDIT}
    _, _, model, search = until("search")
    assert (model.status, search.status) == ("problem", "problem")
    assert "LLM_API_KEY" in model.remedy and LLM_KEY not in model.detail
    assert "credit" in search.detail and "SERPER_API_KEY" in search.remedy


def test_a_model_that_gives_no_json_and_pages_out_of_reach_are_named(rig, monkeypatch):
    rig.faults.add(Fault.LLM_BAD_JSON)
    monkeypatch.delenv("DEEP_INQUIRE_ALLOW_NETS")
    problems = [check for check in until("page") if check.status == "problem"]
    assert [(check.name, check.service) for check in problems] == [("model", "JSON"), ("page", "")]


def test_a_server_that_does_not_stream_is_noted(rig):
    reply = {"message": {"content": '{"city": "Paris"}'}, "finish_reason": "stop"}
    rig.routes = ((r"/v1/chat/completions", "llm", whole({"choices": [reply]})), *rig.routes)
    statuses = {check.service: check.status for check in until("search") if check.name == "model"}
    assert statuses == {"plain": "ok", "JSON": "ok", "stream": "note"}


def test_a_bad_setting_is_named(cli, monkeypatch):
    monkeypatch.setenv("DEEP_INQUIRE_MAX_ARTICLES", "-1")
    done = cli("doctor")
    assert done.returncode == 1 and "DEEP_INQUIRE_MAX_ARTICLES" in done.stdout
