"""What an `--artifacts-dir` holds. One of no use is refused, or other tasks would run unnoticed."""

from pathlib import Path

from ...base.errors import HousewrightError
from ...taskpack.frame.artifacts import files_under
from ...taskpack.frame.catalog import OFFICIAL_PACK, official_pack
from ..frame.official import validator_in


def given_pack(folder: Path) -> Path | None:
    """None if the folder is there for its validator."""
    if pack := official_pack(folder):
        return pack
    if any(name.startswith(f"{OFFICIAL_PACK}.part-") for name in files_under(folder)):
        raise HousewrightError(
            f"The pack in {folder} is still in parts. `housewright setup` joins them, given the "
            "same --artifacts-dir."
        )
    given_validator(folder)
    return None


def given_validator(folder: Path) -> Path | None:
    """None if the folder is there for its pack."""
    validator = validator_in(folder)
    if not (validator or official_pack(folder)):
        raise HousewrightError(
            f"There is no {OFFICIAL_PACK} and no validator in {folder}. Check --artifacts-dir, or "
            "give it to `housewright setup` first."
        )
    return validator
