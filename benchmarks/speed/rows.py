"""A line of the table, and the words for its cells."""

from dataclasses import dataclass

HEADING = "| Measure | Housewright | Against | Target | Met |\n|---|---|---|---|---|"


@dataclass(frozen=True)
class Row:
    measure: str
    ours: str
    target: str = ""
    met: bool | None = None
    against: str = ""

    def __str__(self):
        met = "" if self.met is None else "yes" if self.met else "**no**"
        return f"| {self.measure} | {self.ours} | {self.against} | {self.target} | {met} |"


def duration(seconds):
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def faster(measure, ours, theirs, whose, times=None):
    """Ours should be `times` as fast as theirs."""
    ratio = theirs / ours
    against = f"{whose} {duration(theirs)}: {ratio:.{int(ratio < 10)}f}×"
    return Row(
        measure, duration(ours), *((f"{times}×", ratio >= times) if times else ("", None)), against
    )


def within(measure, ours, most):
    return Row(measure, duration(ours), duration(most), ours <= most)
