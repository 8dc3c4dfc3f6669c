import pytest
from housewright.base.errors import HousewrightError
from housewright.base.files import read_text, write_file
from housewright.base.keys import keyless_environment, redact
from housewright.base.limits import SCRIPT_TIME


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_alike_however_it_was_saved(tmp_path, encoding, line_end):
    (tmp_path / "file").write_bytes(f"# 38 × 89{line_end}pass".encode(encoding))
    assert read_text(tmp_path / "file") == "# 38 × 89\npass"


def test_a_failed_write_leaves_no_draft(tmp_path):
    (tmp_path / "taken" / "inside").mkdir(parents=True)
    with pytest.raises(HousewrightError, match="Cannot write"):
        write_file(tmp_path / "taken", "text")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


@pytest.mark.parametrize("value", ["soon", "0", "-1", "nan"])
def test_a_bad_limit_names_its_variable(monkeypatch, value):
    monkeypatch.setenv("DREAMHOUSE_BLENDER_TIMEOUT", value)
    with pytest.raises(HousewrightError, match="DREAMHOUSE_BLENDER_TIMEOUT"):
        _ = SCRIPT_TIME.value


def test_keys_are_redacted_but_placeholders_are_not(monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "AIza-1234567890")
    monkeypatch.setenv("OPENAI_API_KEY", "anything")
    assert redact("AIza-1234567890 opens anything") == "[redacted] opens anything"


def test_a_password_in_an_address_is_a_secret(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://me:Pa55-w0rd-123@127.0.0.1/v1")
    assert "OPENAI_BASE_URL" not in keyless_environment()
    assert redact("me:Pa55-w0rd-123@") == "me:[redacted]@"
