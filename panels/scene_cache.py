"""What the watcher last read from the scene, for the panels and the overlay to draw."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..sidebar.judging import Snapshot
    from ..validation.frame.inspection import MemberReport


@dataclass
class SceneCache:
    edited: bool = True
    looking: bool = False
    rests_until: float = 0.0
    about: tuple[Any, ...] = ()  # what the snapshot depends on, edits aside
    active: str = ""
    snapshot: "Snapshot | None" = None
    member: "MemberReport | None" = None
    watched: set[int] | None = None  # the members' objects; None for all
    pieces: int = 0  # of the active object
    error: str = ""
    shapes: Any = None  # the module; it is slow to import, and drawing must not wait
    drawings: dict[str, Any] = field(default_factory=dict)  # the overlay's, for this snapshot
