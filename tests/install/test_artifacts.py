import hashlib
import shutil
import sys

import pytest
from commands import main
from filelock import FileLock
from housewright import api
from housewright.base.places import artifacts_folder, cache_folder, homebench_folder
from housewright.install import downloads
from housewright.install.inventory import inventory
from housewright.tracks.frame.official import find_validator, installed_validator
from mirror import PACK, PARTS, for_python, sums
from validators import SOUND

DOWNLOAD = ("setup", "--download-artifacts")


def nothing_is_installed():
    return "BN_01_0003" not in api.list_tasks() and not installed_validator()


def by_hand(folder, files):
    folder.mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


def test_a_download_from_drive_is_joined_and_then_used_by_runs(
    housewright, mirror, official, monkeypatch
):
    monkeypatch.setenv("HOUSEWRIGHT_ARTIFACTS_URL", f"{mirror.drive}?usp=drive_link")
    mirror.cuts[PARTS[1]] = [200_000]
    status, said = housewright(*DOWNLOAD)
    assert (status, said["warnings"]) == (0, [])
    assert (artifacts_folder() / PACK).read_bytes() == official[1]
    assert sorted(file.name for file in artifacts_folder().iterdir()) == [
        "SHA256SUMS.txt",
        PACK,
        "validation.pyc",
    ]
    assert (PARTS[1], 3 * downloads.PIECE) in mirror.served
    summary = api.run("stub", rules="official", max_retries=1).summary
    assert (summary.task_id, summary.history[0].failed_tests) == ("BN_01_0003", ["completeness"])


def test_drive_is_quoted_when_it_refuses(housewright, mirror, monkeypatch):
    monkeypatch.setenv("HOUSEWRIGHT_ARTIFACTS_URL", mirror.drive)
    mirror.over_quota = True
    status, said = housewright(*DOWNLOAD)
    assert status == 2 and "Too many users" in said["error"] and "yourself" in said["error"]


@pytest.mark.parametrize("ranges", [True, False])
def test_an_interrupted_download_goes_on(housewright, mirror, official, quick, ranges):
    mirror.ranges, mirror.cuts[PARTS[1]] = ranges, [140_000, 0, 0, 0]
    status, said = housewright(*DOWNLOAD)
    assert status == 2 and PARTS[1] in said["error"] and nothing_is_installed()
    mirror.served.clear()
    assert housewright(*DOWNLOAD)[0] == 0
    assert mirror.served == [
        ("SHA256SUMS.txt", 0),
        (PARTS[1], 2 * downloads.PIECE * ranges),
        (PARTS[2], 0),
    ]
    assert (artifacts_folder() / PACK).read_bytes() == official[1]
    mirror.served.clear()
    assert housewright(*DOWNLOAD)[0] == 0 and mirror.served == [("SHA256SUMS.txt", 0)]


@pytest.mark.parametrize("left", [b"of another file", b"x" * 400_000, None])
def test_whatever_was_left_of_a_download_ends_as_the_right_file(mirror, tmp_path, left):
    content = mirror.files[PARTS[0]]
    (tmp_path / "file.partial").write_bytes(left or content)
    told, request = [], downloads.at(f"{mirror.url}/{PARTS[0]}")
    file = downloads.download(
        request,
        tmp_path / "file",
        hashlib.sha256(content).hexdigest(),
        lambda *each: told.append(each),
    )
    assert file.read_bytes() == content and told[-1][1:] == (len(content), len(content))


@pytest.mark.parametrize("name", [PARTS[2], "validation.pyc"])
def test_a_bad_checksum_names_the_file_and_installs_nothing(
    housewright, mirror, official, tmp_path, quick, name
):
    mirror.files[name] += b"!"
    folder = by_hand(tmp_path / "by hand", mirror.files)
    for arguments in (DOWNLOAD, ("setup", "--artifacts-dir", folder)):
        status, said = housewright(*arguments)
        assert status == 2 and f"{name} has the checksum" in said["error"]
        assert nothing_is_installed()
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == mirror.files
    mirror.files.update(official[0])
    if name not in PARTS:  # a download would take its place
        assert "Move it away" in housewright(*DOWNLOAD, "--artifacts-dir", folder)[1]["error"]
        (folder / name).unlink()
    mirror.served.clear()
    assert housewright(*DOWNLOAD, "--artifacts-dir", folder)[0] == 0
    assert mirror.served == [("SHA256SUMS.txt", 0), (name, 0)]


def test_parts_that_match_their_list_must_still_make_the_official_pack(housewright, monkeypatch):
    monkeypatch.delenv("HOUSEWRIGHT_PACK_SHA256")
    status, said = housewright(*DOWNLOAD)
    assert (
        status == 2 and "should have 390273e4b300ea35" in said["error"] and nothing_is_installed()
    )


def test_a_folder_downloaded_by_hand_is_taken_as_people_save_it(
    housewright, mirror, official, tmp_path, quick
):
    files = dict(official[0])
    listing = (
        files["SHA256SUMS.txt"].decode().replace("  ", " *.\\release\\").replace("\n", "\r\n\r\n")
    )
    files["SHA256SUMS.txt"] = listing.encode("utf-16")
    inner = by_hand(tmp_path / "Télé chargé" / "DreamHouse", files)
    (inner.parent / PACK).write_bytes(official[1][:1000])  # a join that was cut short
    assert "Move it away" in housewright("setup", "--artifacts-dir", inner.parent)[1]["error"]
    (inner.parent / PACK).unlink()
    status, said = housewright("setup", "--artifacts-dir", inner.parent)
    assert (status, said["warnings"], mirror.served) == (0, [], [])
    assert (
        api.list_tasks() == ["BN_01_0003"]
        and find_validator().read_bytes() == files["validation.pyc"]
    )
    assert all((inner / part).exists() for part in PARTS)
    shutil.rmtree(inner.parent)
    assert api.list_tasks()[0].startswith("starter")


def test_an_artifacts_folder_of_no_use_is_refused_not_passed_over(housewright, official, tmp_path):
    def said(command, folder, *arguments):
        return housewright(command, *arguments, "--artifacts-dir", tmp_path / folder)[1]

    assert "Check --artifacts-dir" in said("list-tasks", "misspelt")["error"]
    assert "Check --artifacts-dir" in said("rescore", "misspelt", tmp_path)["error"]
    by_hand(tmp_path / "parts", official[0])
    assert "still in parts" in said("list-tasks", "parts")["error"]
    by_hand(tmp_path / "validator", {"validation.pyc": official[0]["validation.pyc"]})
    assert said("list-tasks", "validator")["task_ids"][0].startswith("starter")
    by_hand(tmp_path / "joined" / "inner", {PACK: official[1]})
    assert said("list-tasks", "joined")["task_ids"] == ["BN_01_0003"]


def test_what_is_missing_or_unverified_is_said(housewright, official, tmp_path, quick, monkeypatch):
    folder = by_hand(
        tmp_path / "some", {name: official[0][name] for name in (*PARTS[:2], "validation.pyc")}
    )
    status, said = housewright("setup", "--artifacts-dir", folder)
    assert status == 2 and f"lacks {PARTS[2]}." in said["error"]
    (folder / PARTS[2]).write_bytes(official[0][PARTS[2]])
    monkeypatch.setenv("DREAMHOUSE_VALIDATOR", "other.pyc")
    unverified, overridden = housewright("setup", "--artifacts-dir", folder)[1]["warnings"]
    assert (
        "validation.pyc, so it is not verified" in unverified
        and "DREAMHOUSE_VALIDATOR" in overridden
    )


def test_the_validator_is_picked_by_the_python_that_it_is_compiled_for(housewright, mirror, quick):
    good = mirror.files.pop("validation.pyc")
    mirror.files |= {
        "validation.pyc": for_python(12, good),
        "validation-cp314.pyc": for_python(14, good),
    }
    mirror.files["SHA256SUMS.txt"] = sums(mirror.files)
    status, said = housewright(*DOWNLOAD)
    assert (
        status == 2
        and f"has Python 3.{sys.version_info.minor}" in said["error"]
        and "cp314.pyc is for Python 3.14" in said["error"]
    )
    assert inventory()["pack"] and not inventory()["validator"]  # the sidebar's ticks
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BLENDER_PATH", "blender")
        assert not inventory()["validator"]
    mirror.files["validation_cp311.pyc"] = good
    mirror.files["SHA256SUMS.txt"] = sums(mirror.files)
    assert housewright(*DOWNLOAD)[0] == 0 and find_validator().read_bytes() == good
    assert inventory()["validator"]


def test_a_validator_file_is_installed_only_if_it_loads(housewright, tmp_path):
    (file := tmp_path / "mine.py").write_text("def other(): ...")
    assert "no function run_all_tests" in housewright("setup", "--validator", file)[1]["error"]
    assert nothing_is_installed()
    file.write_text(SOUND)
    assert list(housewright("setup", "--validator", file)[1]["installed"]) == ["validator"]
    file.unlink()
    assert find_validator().read_text() == SOUND


def test_dreamhouses_own_set_up_is_used_as_it_is(official, tmp_path, monkeypatch):
    by_hand(tmp_path / "site" / "dreamhouse-0.1.0.dist-info", {"METADATA": b"Name: dreamhouse\n"})
    copy = by_hand(tmp_path / "site" / "server" / "_private", {"validation.pyc": b"x"})
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert find_validator() == copy / "validation.pyc"
    by_hand(artifacts_folder(), {PACK: official[1]})
    nested = by_hand(artifacts_folder() / "release", {"validation_cp311.pyc": b"x"})
    assert api.get_task().id == "BN_01_0003" and find_validator().parent == nested


def test_our_rules_on_an_official_task_say_that_they_are_ours(official, capfd):
    by_hand(artifacts_folder(), {PACK: official[1]})
    assert main(["smoke-test", "--max-retries", "1", "--port", "8765"]) == 0
    assert "Only --rules official" in capfd.readouterr().out


def test_homebench_is_verified_by_its_git_blob_ids(housewright, mirror, monkeypatch):
    # As `git hash-object` gives them.
    ids = {
        "a.jsonl": "ce013625030ba8dba906f756967f9e9ca394464a",
        "b.jsonl": "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    }
    monkeypatch.setattr("housewright.install.setup.BLOB_IDS", ids)
    mirror.files = {"a.jsonl": b"hello\n", "b.jsonl": b"changed"}
    status, said = housewright("setup", "--homebench")
    assert (
        status == 2
        and "b.jsonl has the checksum" in said["error"]
        and not homebench_folder().exists()
    )
    mirror.files["b.jsonl"] = b""
    assert housewright("setup", "--homebench") == (
        0,
        {"installed": {"homebench": str(homebench_folder())}, "warnings": []},
    )
    assert (homebench_folder() / "a.jsonl").read_bytes() == b"hello\n"
    assert [name for name, _ in mirror.served] == ["a.jsonl", "b.jsonl", "b.jsonl"]


def test_a_set_up_that_cannot_begin_says_why(housewright, mirror, tmp_path, monkeypatch):
    assert "--download-artifacts" in housewright("setup")[1]["error"]
    with FileLock(cache_folder() / "setup.lock"):
        assert "Another set-up" in housewright(*DOWNLOAD)[1]["error"]
    (tmp_path / "file").touch()
    assert (
        "Cannot read or write"
        in housewright(*DOWNLOAD, "--artifacts-dir", tmp_path / "file")[1]["error"]
    )
    mirror.files.clear()
    assert "HTTP 404" in housewright(*DOWNLOAD)[1]["error"]
    monkeypatch.setenv("HOUSEWRIGHT_ARTIFACTS_URL", "some/folder")
    assert "is no address" in housewright(*DOWNLOAD)[1]["error"]
