from tests.chunks import parse
from tests.rig import LLM_KEY, Fault


def checks(done):
    return {check["name"]: check for check in parse(done.stdout)}


def test_a_sound_set_up_passes_every_check(rig, cli):
    done = cli("doctor", "--json")
    statuses = {name: check["status"] for name, check in checks(done).items()}
    assert done.returncode == 0
    assert statuses == dict.fromkeys(("settings", "store", "model", "search", "dora"), "ok") | {
        "finance": "note"
    }


def test_each_bad_key_is_named_with_its_remedy(rig, cli):
    rig.faults |= {Fault.LLM_BAD_KEY, Fault.SEARCH_NO_CREDIT}
    done = cli("doctor", "--json")
    model, search = checks(done)["model"], checks(done)["search"]
    assert (done.returncode, model["status"], search["status"]) == (1, "problem", "problem")
    assert "LLM_API_KEY" in model["remedy"] and "credit" in search["detail"]
    assert LLM_KEY not in done.stdout


def test_a_bad_setting_is_named(cli, monkeypatch):
    monkeypatch.setenv("DEEP_INQUIRE_MAX_ARTICLES", "-1")
    done = cli("doctor")
    assert done.returncode == 1 and "DEEP_INQUIRE_MAX_ARTICLES" in done.stdout
