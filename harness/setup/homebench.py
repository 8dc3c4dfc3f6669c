"""HomeBench's data (Li et al.), which has no licence and so cannot be shipped."""

from pathlib import Path

from ...base.places import homebench_folder
from .checksums import Progress, git_blob_id
from .transfer import at, download
from .wishes import HOMEBENCH

BLOB_IDS = {
    "home_status_method.jsonl": "5c61266f1f7e1facac69414afa2d8833ec87b6ab",
    "test_data.jsonl": "19cc48175e684cd2c85ce544b10134ce61ee5696",
    "valid_data.jsonl": "4163539a470eeb47d473180de2fbf6b3d8dff26d",
    "train_data_part1.jsonl": "9f89c157b0ac646e44cfcb53be6f51d3c69813f4",
    "train_data_part2.jsonl": "168ba9437210d06234f41346fb91f0a1cf0a2aaf",
}


def install_homebench(progress: Progress) -> Path:
    """All five files or none, so that no split is ever read in part."""
    folder = homebench_folder()
    incoming = folder.with_name(f".{folder.name}")
    fetched = [
        download(at(f"{HOMEBENCH.url}/{name}"), incoming / name, blob, progress, git_blob_id)
        for name, blob in BLOB_IDS.items()
        if not (folder / name).is_file() or git_blob_id(folder / name, progress) != blob
    ]
    folder.mkdir(parents=True, exist_ok=True)
    for file in fetched:
        file.replace(folder / file.name)
    return folder
