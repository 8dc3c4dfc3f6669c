"""DreamHouse's task pack and validators: fetched or found, verified, and joined."""

import hashlib
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from ..base.errors import HousewrightError
from ..base.files import read_text
from ..base.wording import listed
from ..taskpack.frame.catalog import OFFICIAL_PACK, VALIDATOR, files_under
from .downloads import (
    DownloadError,
    Progress,
    Request,
    at,
    download,
    listed_sums,
    mismatch,
    pieces,
    sha256,
)
from .drive import FOLDER, drive_files
from .options import ARTIFACTS

SUMS = "SHA256SUMS.txt"
PARTS = tuple(f"{OFFICIAL_PACK}.part-{number:02}" for number in range(3))
PACK_SHA256 = "390273e4b300ea35985ea569e4b1684a60ce3feb865f8194ff87c801109dff86"
PACK_VARIABLE = "HOUSEWRIGHT_PACK_SHA256"  # for a later release of the pack
INCOMING = ".incoming"  # hidden, so that runs find nothing there


@dataclass(frozen=True)
class Artifacts:
    pack: Path
    validators: list[Path]
    unverified: list[Path]  # validators that no list vouches for


def holds_artifacts(folder: Path) -> bool:
    return bool(files_under(folder).keys() & {OFFICIAL_PACK, *PARTS})


def install_artifacts(folder: Path, may_download: bool, progress: Progress) -> Artifacts:
    """Installs the pack and validators once all are verified. No existing file is replaced."""
    files, incoming = files_under(folder), folder / INCOMING
    expected = os.environ.get(PACK_VARIABLE, "").strip().lower() or PACK_SHA256
    pack = files.get(OFFICIAL_PACK)
    if pack and (found := sha256(pack, progress)) != expected:
        raise _conflicting_file_error(pack, found, expected)
    parts = () if pack else PARTS
    if may_download:
        sums = _fetch(files, parts, incoming, progress)
    else:
        sums = _verify(files, parts, folder, progress)
    pack = pack or _join([files[part] for part in PARTS], folder, expected, progress)
    for name, file in files.items():
        if file.parent == incoming and name not in PARTS and not (folder / name).exists():
            files[name] = file.replace(folder / name)
    shutil.rmtree(incoming, ignore_errors=True)
    validators = [file for name, file in files.items() if VALIDATOR.fullmatch(name)]
    return Artifacts(pack, validators, [file for file in validators if file.name not in sums])


def _fetch(
    files: dict[str, Path], parts: tuple[str, ...], incoming: Path, progress: Progress
) -> dict[str, str]:
    """Downloads what is missing from `files` or damaged, adds it, and returns the checksums."""
    url = ARTIFACTS.url
    on_drive = drive_files(url) if FOLDER.search(url) else None

    def request(name: str) -> Request:
        if on_drive is None:
            return at(f"{url}/{quote(name)}")
        if name not in on_drive:
            raise DownloadError(f"The Google Drive folder shows no {name}.")
        return on_drive[name]

    for stale in incoming.glob(f"{SUMS}*"):
        stale.unlink()
    files[SUMS] = download(request(SUMS), incoming / SUMS, None, progress)
    if not (sums := listed_sums(read_text(files[SUMS]))):
        raise DownloadError(f"{SUMS}, as it was downloaded, holds no checksum.")
    validators = list(filter(VALIDATOR.fullmatch, on_drive or sums)) or ["validation.pyc"]
    for name in (*validators, *parts):
        found = sha256(files[name], progress) if name in files and name in sums else ""
        is_wrong = found and found != sums[name]
        if is_wrong and name not in PARTS:  # a part is only joined, and takes no file's place
            raise _conflicting_file_error(files[name], found, sums[name])
        if is_wrong or name not in files:
            files[name] = download(request(name), incoming / name, sums.get(name), progress)
    return sums


def _conflicting_file_error(file: Path, found: str, expected: str) -> HousewrightError:
    return HousewrightError(
        f"{mismatch(file, found, expected)} Move it away, and get it again with "
        "--download-artifacts."
    )


def _verify(
    files: dict[str, Path], parts: tuple[str, ...], folder: Path, progress: Progress
) -> dict[str, str]:
    if missing := [part for part in parts if part not in files]:
        raise HousewrightError(
            f"{folder} lacks {listed(missing)}. Add --download-artifacts; or download the files "
            f"of {ARTIFACTS.usual} yourself, and name their folder with --artifacts-dir."
        )
    sums = listed_sums(read_text(files[SUMS])) if SUMS in files else {}
    for name in (*filter(VALIDATOR.fullmatch, files), *parts):
        if name in sums and (found := sha256(files[name], progress)) != sums[name]:
            raise HousewrightError(
                f"{mismatch(files[name], found, sums[name])} Download that file again, or add "
                "--download-artifacts."
            )
    return sums


def _join(parts: list[Path], folder: Path, expected: str, progress: Progress) -> Path:
    draft, digest = folder / INCOMING / OFFICIAL_PACK, hashlib.sha256()
    draft.parent.mkdir(exist_ok=True)
    try:
        with draft.open("wb") as file:
            for piece in pieces(parts, f"Joining {OFFICIAL_PACK}", progress):
                digest.update(piece)
                file.write(piece)
            file.flush()
            os.fsync(file.fileno())
        if digest.hexdigest() != expected:
            shutil.rmtree(draft.parent)  # or the same bad parts would be joined again
            joined = f"{OFFICIAL_PACK}, joined from {listed(part.name for part in parts)},"
            raise HousewrightError(
                f"{mismatch(joined, digest.hexdigest(), expected)} Delete any parts in {folder}, "
                "and download them again."
            )
        return draft.replace(folder / OFFICIAL_PACK)
    finally:
        draft.unlink(missing_ok=True)
