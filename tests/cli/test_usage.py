"""Help, and mistakes in the arguments."""

import argparse
import json
import shlex

import pytest
from commands import main
from housewright.cli.main import parser


def commands(group):
    for action in group._actions:
        if isinstance(action, argparse._SubParsersAction):
            for inner in action.choices.values():
                yield from [inner] if inner.get_default("command") else commands(inner)


@pytest.mark.parametrize("command", list(commands(parser())), ids=lambda command: command.prog)
def test_every_command_explains_its_options_and_has_an_example_that_parses(command):
    assert all(action.help for action in command._actions)
    assert command.epilog in command.format_help().splitlines()
    example = shlex.split(command.epilog.removeprefix("Example: housewright"))
    assert parser().parse_args(example).command is command.get_default("command")


@pytest.mark.parametrize(
    ("arguments", "cause", "cure"),
    [
        ("run", "--agent", "housewright run --help"),
        ("batch --limit many", "'many'", "housewright batch --help"),
        ("layout list --bogus", "--bogus", "housewright layout list --help"),
        ("valdate", "'validate'", "housewright --help"),
    ],
)
def test_a_mistake_is_an_error_like_any_other(capfd, arguments, cause, cure):
    assert main([*arguments.split(), "--json"]) == 2
    out, err = capfd.readouterr()
    assert err == f"housewright: {json.loads(out)['error']}\n"
    assert cause in err and cure in err


@pytest.mark.parametrize(("arguments", "listed"), [([], "smoke-test"), (["home"], "score")])
def test_without_a_command_the_commands_are_listed(capfd, arguments, listed):
    assert main(arguments) == 2
    assert listed in capfd.readouterr().err
    assert main([*arguments, "--help"]) == 0
    assert listed in capfd.readouterr().out
