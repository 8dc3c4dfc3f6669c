"""Runs a command in this process."""

import os

from housewright.cli.main import main


def printed_by(capfd, *arguments, status=0):
    """Once any test has loaded Blender, a command leaves standard output diverted."""
    output = os.dup(1)
    try:
        assert main(list(map(str, arguments))) == status
    finally:
        os.dup2(output, 1)
        os.close(output)
    return capfd.readouterr().out
