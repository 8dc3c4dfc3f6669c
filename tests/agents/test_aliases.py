"""The defaults are those of DreamHouse 0.1.0's two example agents. Nothing is asked here."""

import pytest
from housewright.agents.loading import as_model

HOSTED, SELF_HOSTED = (f"examples.openai_{kind}agent:generate" for kind in ("", "compatible_"))
VENDOR, LOCAL, OWN = "https://api.openai.com/v1", "http://127.0.0.1:8001/v1", "http://[::1]:9/v1"


@pytest.mark.parametrize(
    ("alias", "variables", "expected"),
    [
        (HOSTED, {"API_KEY": "sk-proj-1"}, (VENDOR, "gpt-4.1", "sk-proj-1")),
        (HOSTED, {"API_KEY": "sk-proj-1", "MODEL": "o3"}, (VENDOR, "o3", "sk-proj-1")),
        (SELF_HOSTED, {}, (LOCAL, "", "")),
        (SELF_HOSTED, {"API_KEY": "sk-proj-1", "MODEL": "qwen:7b"}, (LOCAL, "qwen:7b", "")),
        (SELF_HOSTED, {"API_KEY": "dummy"}, (LOCAL, "", "dummy")),
        (SELF_HOSTED, {"BASE_URL": OWN, "API_KEY": "dummy", "MODEL": "m"}, (OWN, "m", "dummy")),
    ],
)
def test_an_alias_keeps_its_address_and_model(alias, variables, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in variables.items():
        monkeypatch.setenv(f"OPENAI_{name}", value)
    spec = as_model(alias)
    assert (spec.address().url, spec.model, spec.address().key()) == expected


def test_the_sidebars_endpoint_is_the_address_that_is_checked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = {"OPENAI_BASE_URL": OWN}
    assert as_model(SELF_HOSTED, settings).address(settings).url == OWN
