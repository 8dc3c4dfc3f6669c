"""Runs the manual's shell and Python blocks: each page in a folder of its own, from top to bottom.

A model is the mock, and an address is that of a server which this test started. What needs a
download, a cluster or a public address is only parsed. A line that fits no rule here fails.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from contextlib import ExitStack
from functools import partial
from importlib.metadata import version
from pathlib import Path

import pytest
import servers
from commands import main
from housewright import api
from housewright.base.version import VERSION
from housewright.cli.main import parser
from manual import PAGES, Block, blocks
from places import ROOT
from validators import SOUND, compiled

NOT_COMMANDS = ("", "json", "yaml", "text")
LOOKS_RUNNABLE = r"(?m)^(\$ |housewright |make |pip |python|blender |import |from \S+ import )"
ADDRESS = r"https?://[\w.-]+(?::\d+)?"
SERVER = "http://127.0.0.1:8000"
# Added to a command, where the last of a flag wins: an example's size proves nothing more.
SMALLER = {
    "batch": ["--limit", "1", "--samples", "1", "--max-retries", "1", "--workers", "1"],
    "home run": ["--max-samples", "5"],
    "pack build": ["--count", "8"],
}


@pytest.fixture(scope="module")
def at_hand(tmp_path_factory):
    """The files that the pages take their reader to have."""
    folder = tmp_path_factory.mktemp("at hand")
    run = api.run("baseline", "starter-shed-1", output_dir=folder / "runs" / "earlier").folder
    shutil.copy(run / "submission.json", folder)
    shutil.copy(run / "structure.blend", folder / "house.blend")
    shutil.copy(run / "attempts" / "attempt_1" / "code.py", folder / "house.py")
    for name in ("examples", "tests/houses"):
        shutil.copytree(ROOT / name, folder / name)
    case = next(each for each in api.get_test_cases() if each.id == "family_home_01")
    (folder / "plan.json").write_text(json.dumps(case.reference))
    (folder / "answers.jsonl").write_text('{"id": "starter-test-1", "commands": ["error_input"]}')
    compiled(folder / "official", SOUND)
    return folder


class Reader:
    """Follows one page."""

    def __init__(self, mock, monkeypatch, stack, program):
        self._monkeypatch, self._stack, self._program = monkeypatch, stack, program
        self._mock, self._server = mock.url.removesuffix("/v1"), None
        self._names = {"__name__": "example"}

    def follow(self, block):
        if block.language == "python":
            exec(re.sub(ADDRESS, self._address, block.text), self._names)
        elif block.language == "sh":
            for line in block.text.replace("\\\n", " ").splitlines():
                # A substitution is not run: a stand-in takes its place.
                if words := shlex.split(re.sub(r"\$\(.*\)", "x" * 32, line), comments=True):
                    self._line(words)
        elif block.language == "diff":  # from DreamHouse's command to ours
            self.follow(Block("sh", "\n".join(re.findall(r"(?m)^\+ (.*)", block.text))))
        else:
            assert block.language in NOT_COMMANDS, f"Mark this block sh or python:\n{block.text}"
            assert not re.search(LOOKS_RUNNABLE, block.text), f"Mark it sh or python:\n{block.text}"

    def _line(self, words):
        with self._monkeypatch.context() as patch:
            while setting := re.fullmatch(r"([A-Z_]+)=(.*)", words[0]):
                patch.setenv(setting[1], setting[2].replace("…", "sk-example"))
                words = words[1:]
            match [words[0].removeprefix(".venv/bin/"), *words[1:]]:
                case ["housewright", *arguments] | [
                    "blender",
                    "--command",
                    "housewright",
                    *arguments,
                ]:
                    self._housewright([each for each in arguments if each != "&"])
                case ["curl", "-o", file, url]:
                    path = re.sub(ADDRESS, self._address, url).removeprefix(self._server.url)
                    (answer := self._server.get(path)).raise_for_status()
                    with open(file, "wb") as saved:
                        saved.write(answer.content)
                case ["blender", "--background", *arguments]:
                    # The program may be too old to open what Blender 5 has saved.
                    if self._program and version("bpy").startswith("4."):
                        given = [each for each in arguments if not each.startswith("[")]
                        command = [self._program, "--background", "--python-exit-code", "1", *given]
                        subprocess.run(command, check=True, timeout=300)
                case other:
                    assert is_sound(other), shlex.join(words)

    def _housewright(self, arguments):
        options = parser().parse_args(arguments)
        needs_download = arguments[0] == "setup" or vars(options).get("task") == "BN_01_0003"
        if needs_download or vars(options).get("ray"):
            return
        if arguments[0] == "server":
            if options.host == "127.0.0.1":
                self._serve(*arguments[1:], "--port", 0)
        elif arguments[0] == "mock-model":
            command = [
                sys.executable,
                "-P",
                "-m",
                "housewright",
                *arguments,
                "--port",
                "0",
                "--json",
            ]
            mock = self._stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
            self._stack.callback(mock.terminate)
            self._mock = json.loads(mock.stdout.readline())["base_url"].removesuffix("/v1")
        else:
            arguments = [re.sub(ADDRESS, self._address, each) for each in arguments]
            smaller = SMALLER.get(arguments[0]) or SMALLER.get(" ".join(arguments[:2]), [])
            if arguments[:2] == ["layout", "run"] and options.generate and not options.test:
                smaller = ["--test", "family_home_01"]
            # Under other rules than those that it was built for, a house may well fail.
            allowed = (0, 1) if arguments[0] == "validate" else (0,)
            assert main([*arguments, *smaller]) in allowed, shlex.join(arguments)

    def _serve(self, *flags):
        self._server = self._stack.enter_context(servers.running(Path.cwd(), *flags))

    def _address(self, found):
        """Ours for the server's own address; any other is a model's."""
        if found[0] != SERVER:
            return self._mock
        if not self._server:
            self._serve()
        return self._server.url


def is_sound(words):
    """For what installs, measures or tests: all that it names is there."""
    match words:
        case ["make", target, *_]:
            return f"\n{target}:" in (ROOT / "Makefile").read_text()
        case ["pip", "install", *wanted]:
            extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"][
                "optional-dependencies"
            ]
            ours = [
                name for each in wanted if each.startswith(".[") for name in each[2:-1].split(",")
            ]
            return set(ours) <= extras.keys() and all(
                (ROOT / each).exists() for each in wanted if re.match(r"[\w.]+/", each)
            )
        case ["python3.11" | "python", "-m", "venv", _] | ["source", ".venv/bin/activate"]:
            return True
        case ["python", script, *_]:
            return (ROOT / script).exists()
        case ["pytest", *arguments]:
            return all((ROOT / each).exists() for each in arguments if not each.startswith("-"))
        case ["export", setting]:
            return any(
                f'"{setting.partition("=")[0]}"' in file.read_text("utf-8")
                for file in ROOT.glob("[!.]*/**/*.py")
            )
        case ["blender", "--command", "extension", "install-file", *_, zipped]:
            return zipped.startswith(f"dist/housewright-{VERSION}-")  # tests/distribution runs it
        case ["transformers", "serve", *_] | ["vf-eval", "homebench", *_]:
            return True  # other people's programs, in environments of their own
    pytest.fail(f"No rule here runs or checks: {shlex.join(words)}")


@pytest.fixture
def reader(at_hand, tmp_path, mock_model, monkeypatch, request, capfd):
    shutil.copytree(at_hand, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(api, "batch", partial(api.batch, limit=1, workers=1, max_retries=1))
    monkeypatch.setenv("DREAMHOUSE_VALIDATOR", str(tmp_path / "official" / "validation.pyc"))
    for variable in ("ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"):
        monkeypatch.setenv(variable, mock_model.url)
    try:
        program = request.getfixturevalue("blender_program")
    except pytest.skip.Exception:
        program = None
    with ExitStack() as stack:
        yield Reader(mock_model, monkeypatch, stack, program)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name
)
def test_a_page(page, reader, tmp_path):
    for block in blocks(page):
        reader.follow(block)
    # A run exits with 0 even if its agent never answered.
    statuses = {json.loads(file.read_bytes())["status"] for file in tmp_path.rglob("summary.json")}
    assert statuses <= {"passed", "failed", "scored", "bad_reply"}


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("sh", "frobnicate --all"),
        ("sh", "housewright run --agent baseline --no-such-flag"),
        ("sh", "housewright report nowhere"),
        ("sh", "make nothing"),
        ("bash", "housewright list-tasks"),
        ("", "housewright list-tasks"),
    ],
)
def test_a_block_that_is_wrong_or_unknown_fails(reader, language, text):
    with pytest.raises((AssertionError, api.HousewrightError, pytest.fail.Exception)):
        reader.follow(Block(language, text))
