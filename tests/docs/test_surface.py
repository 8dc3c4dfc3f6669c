"""All that is public is in the manual, and all that a release promised still holds."""

import inspect
import re

import pytest
import surface
from housewright import api
from housewright.base import limits
from manual import PAGES, code, prose
from places import RELEASES

CODE = [span for page in PAGES for span in code(page)]
WORDS = {word for span in CODE for word in re.findall(r"(?<!\w)--?[a-z][\w-]*|\w+", span)}
COMMANDS = dict(surface.commands())


@pytest.fixture(scope="module")
def schema(tmp_path_factory):
    return surface.openapi(tmp_path_factory.mktemp("server"))


@pytest.fixture(scope="module")
def operators():
    return surface.operators()


def is_shown(pattern):
    return any(re.search(pattern, span) for span in CODE)


@pytest.mark.parametrize("name", api.__all__)
def test_a_name_of_the_api_is_documented(name):
    if inspect.isclass(thing := getattr(api, name)):
        assert {name, *surface.attributes(thing)} - WORDS == set()
        return
    calls = [span for span in CODE if re.match(rf"(api\.)?{name}\(", span)]
    named = set(re.findall(r"\w+", " ".join(calls)))
    # With "…", the rest are the command's options, under their own names.
    named |= {word.strip("-").replace("-", "_") for word in WORDS if "…" in "".join(calls)}
    assert calls and inspect.signature(thing).parameters.keys() - named == set()


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_and_its_flags_are_documented(name):
    assert is_shown(rf"^(housewright )?{name.partition(' ')[2]}( |$)")
    assert surface.flags(COMMANDS[name]).keys() - WORDS == set()


def test_the_flags_beside_a_command_are_its_own():
    for name, parser in COMMANDS.items():
        for span in CODE:
            if re.match(rf"(housewright )?{name.partition(' ')[2]} ", span):
                assert set(re.findall(r"--[\w-]+", span.partition("#")[0])) <= {
                    *surface.flags(parser),
                    "--help",
                }, span


def test_operators_are_documented_or_listed_as_private(operators):
    for name, properties in operators.items():
        arguments = "".join(rf"(?=[^)]*\b{each}\b)" for each in properties)
        assert is_shown(rf"\b{name}\({arguments}"), f"{name}({', '.join(properties)})"


def test_routes_are_documented(schema):
    def plain(path):
        return re.sub(r"\{\w+\}", "{}", path)

    shown = [plain(span.split()[-1]) for span in CODE if re.match(r"((GET|POST) )?…?/", span)]
    for path in map(plain, schema["paths"]):
        assert any(
            path == each or (each[0] == "…" and path.endswith(each[1:])) for each in shown
        ), path


def test_variables_are_documented_and_each_limit_with_its_default():
    assert surface.variables() - WORDS == set()
    passages = [each for page in PAGES for each in re.split(r"\n\n|\n(?=[|-])", prose(page))]
    for limit in (each for each in vars(limits).values() if isinstance(each, limits.Limit)):
        said = " ".join(each for each in passages if limit.variable in each).replace(",", "")
        assert re.search(rf"\b{limit.default}\b", said), limit.variable


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_what_a_release_promised_still_holds(release, schema, operators):
    promised = (release / "surface.txt").read_text("utf-8").splitlines()
    broken = set(promised) - set(surface.promises(schema, operators))
    # Each line there has its upgrade step in the changelog.
    withdrawn = (release.parent / "withdrawn.txt").read_text("utf-8").splitlines()
    assert promised and broken == set(withdrawn) & set(promised)
