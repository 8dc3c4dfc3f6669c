"""What `setup` is asked for, and where each thing comes from. Standard library only."""

import os
from dataclasses import dataclass

from ..base.errors import HousewrightError
from ..base.network import is_web_address
from ..base.places import OFFICIAL_DOWNLOAD

BLENDER_VERSION = "4.5.4"  # the one that DreamHouse recommends
HOMEBENCH_COMMIT = "6d650caa19ba061e8790fc0f78f506169d029e4e"


@dataclass(frozen=True)
class Origin:
    variable: str  # names a mirror
    usual: str

    @property
    def url(self) -> str:
        url = os.environ.get(self.variable, "").strip().strip('"') or self.usual
        if not is_web_address(url):
            raise HousewrightError(
                f"{self.variable} is no address. Write it as https://HOST/FOLDER, or unset it."
            )
        return url.rstrip("/")


ARTIFACTS = Origin("HOUSEWRIGHT_ARTIFACTS_URL", OFFICIAL_DOWNLOAD)
BLENDER = Origin("HOUSEWRIGHT_BLENDER_URL", "https://download.blender.org/release")
HOMEBENCH = Origin(
    "HOUSEWRIGHT_HOMEBENCH_URL",
    f"https://raw.githubusercontent.com/BITHLP/HomeBench/{HOMEBENCH_COMMIT}/dataset",
)


@dataclass(frozen=True)
class SetupOptions:
    """Paths are text, since this travels to a helper process as JSON."""

    download_artifacts: bool = False
    artifacts_dir: str = ""
    validator: str = ""
    blender_version: str = ""  # to install; none if empty
    homebench: bool = False
    blender: str = ""  # the program that the validator must suit, if not the usual one

    @property
    def origins(self) -> list[Origin]:
        """The origins that these options may download from."""
        wanted = (self.download_artifacts, self.blender_version, self.homebench)
        origins = (ARTIFACTS, BLENDER, HOMEBENCH)
        return [origin for origin, is_wanted in zip(origins, wanted, strict=True) if is_wanted]
