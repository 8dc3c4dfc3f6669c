"""Runs a command in this process."""

import os

from housewright.cli import main as cli


def main(arguments):
    """Once any test has loaded Blender, the real one leaves standard output diverted."""
    output = os.dup(1)
    try:
        return cli.main(arguments)
    finally:
        os.dup2(output, 1)
        os.close(output)


def printed_by(capfd, *arguments, status=0):
    assert main(list(map(str, arguments))) == status
    return capfd.readouterr().out
