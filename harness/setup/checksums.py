"""Digests of files, and the lists that publishers give of them."""

import hashlib
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from ...base.limits import MEGABYTE

# Told what is being done, the bytes so far, and the bytes in all, or 0 if that is not known.
Progress = Callable[[str, int, int], object]

PARTIAL = ".partial"  # ends the name of a download until it is verified
_LINE = re.compile(r"^\s*([0-9a-f]{64})\s+\*?(.+?)\s*$", re.IGNORECASE | re.MULTILINE)


def listed_sums(text: str) -> dict[str, str]:
    """The output of `sha256sum`, by each file's bare name."""
    return {re.split(r"[/\\]", path)[-1]: digest.lower() for digest, path in _LINE.findall(text)}


def sha256(file: Path, progress: Progress) -> str:
    return _digested(file, hashlib.sha256(), progress)


def git_blob_id(file: Path, progress: Progress) -> str:
    return _digested(file, hashlib.sha1(b"blob %d\0" % file.stat().st_size), progress)


def _digested(file: Path, digest: "hashlib._Hash", progress: Progress) -> str:
    for piece in pieces([file], f"Checking {file.name.removesuffix(PARTIAL)}", progress):
        digest.update(piece)
    return digest.hexdigest()


def pieces(files: list[Path], doing: str, progress: Progress) -> Iterator[bytes]:
    done, total = 0, sum(file.stat().st_size for file in files)
    for file in files:
        with file.open("rb") as stream:
            while piece := stream.read(MEGABYTE):
                yield piece
                progress(doing, done := done + len(piece), total)


def mismatch(file: object, found: str, expected: str) -> str:
    return f"{file} has the checksum {found}, and should have {expected}. Nothing was installed."
