"""Which key the sidebar gives to which provider."""

import pytest
from housewright.base.errors import HousewrightError

from sidebar import preferences, state


@pytest.fixture
def models(bpy):
    from housewright.sidebar import agent

    return agent


def test_each_key_is_kept_for_its_own_provider(bpy, models, tmp_path):
    chosen, file = preferences(bpy), tmp_path / "keys.env"
    file.write_text("ANTHROPIC_API_KEY = 'filed-1'\r\nGEMINI_API_KEY=filed-2\r\nAWS_KEY=other\r\n")
    chosen.key_file, chosen.gemini_key = str(file), " typed-2 "
    assert models.agent_environment() == {
        "ANTHROPIC_API_KEY": "filed-1",
        "GEMINI_API_KEY": "typed-2",
    }
    chosen.gemini_key = ""
    file.write_text("sk-ant-bare-1\n")
    assert models.agent_environment() == {"ANTHROPIC_API_KEY": "sk-ant-bare-1"}


def test_the_environments_key_does_not_go_to_another_endpoint(bpy, models, monkeypatch):
    preferences(bpy).endpoint = "http://127.0.0.1:1/v1"
    assert models.agent_environment()["OPENAI_API_KEY"] == ""
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")
    assert "OPENAI_API_KEY" not in models.agent_environment()


def test_a_blend_file_cannot_choose_a_key(bpy, models):
    state(bpy).agent = "openai:m,url=http://127.0.0.1:1,key_env=OPENAI_API_KEY"
    with pytest.raises(HousewrightError, match="cannot choose a key"):
        models.chosen_agent()


def test_any_provider_runs_from_the_sidebar_with_its_options(bpy, mock_model):
    state(bpy).agent, state(bpy).model = "Anthropic", f"m,effort=low,url={mock_model.url}"
    bpy.ops.housewright.run_agent(step=True)
    assert [request["output_config"] for request in mock_model.requests] == [{"effort": "low"}]
    assert sum(each.name.startswith("Sill") for each in bpy.data.objects) == 4
