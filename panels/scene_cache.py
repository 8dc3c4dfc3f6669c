"""What the watcher last read from the scene, for the panels and the overlay to draw."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..sidebar.judging import Snapshot
    from ..validation.frame.cut_list import Cut
    from ..validation.frame.frame import Frame
    from ..validation.frame.inspection import MemberReport
    from ..validation.frame.repairs.repair import Repair


@dataclass
class SceneCache:
    edited: bool = True
    looking: bool = False
    rests_until: float = 0.0
    about: tuple[Any, ...] = ()  # what the snapshot depends on, edits aside
    chosen: tuple[Any, ...] = ()  # what else the panels' contents depend on
    snapshot: "Snapshot | None" = None
    member: "MemberReport | None" = None
    watched: set[int] | None = None  # the members' objects; None for all
    pieces: int = 0  # of the active object
    outsiders: list[str] = field(default_factory=list)  # objects in the house that are no members
    cuts: "list[Cut]" = field(default_factory=list)
    previous: "Frame | None" = None  # the attempt before, while changes are shown
    repair: "Repair | None" = None  # for the chosen finding
    is_seeking: bool = False  # one
    error: str = ""
    shapes: Any = None  # the module; it is slow to import, and drawing must not wait
    drawings: dict[str, Any] = field(default_factory=dict)  # the overlay's, for this snapshot
