"""How a report's files are known, so that none of the user's is replaced by one."""

from pathlib import Path

from ...base.ownership import require_ours

PAGE = r"\s*<!doctype html>.* · Housewright</title>"
STARTS = {
    ".html": PAGE,
    ".json": r'\{\s*"format_version": \d+,\s*("track": "\w+",\s*)?"housewright":',
    ".csv": r"folder,group,agent,model,|agent,case,group,sample,|agent,id,data,split,",
    ".leaderboard.csv": r"group,conditions,",
}
CURE = "choose another folder"


def require_replaceable(folder: Path, stem: str = "report") -> None:
    for suffix, start in STARTS.items():
        require_ours(folder / f"{stem}{suffix}", start, CURE)
