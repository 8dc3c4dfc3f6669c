"""What a rule set says about a frame. Stored as `result.json`."""

from pydantic import BaseModel, Field


class Likeness(BaseModel):
    score: float = Field(ge=0, le=1)
    threshold: float
    alike: bool
    views: dict[str, float] = {}  # by outlines: the score of each view that could be read
    parts: dict[str, float] = {}  # in three dimensions: the mean match of walls, roof and openings
    hint: str = ""  # the largest differences, when the house is not alike
    timber: float | None = None  # its volume over the reference's, which is not scored

    @property
    def headline(self) -> str:
        # A house that is not alike must not be rounded up to the threshold.
        score = (
            f"Likeness {self.score if self.alike else min(self.score, self.threshold - 0.01):.2f}"
        )
        return (
            f"{score}: alike" if self.alike else f"{score}: not alike (needs {self.threshold:.2f})"
        )


class MemberLoad(BaseModel):
    load: float  # kN, dead and live together
    utilisation: float  # 1.0 is the member's capacity
    governs: str  # bending, shear, deflection, buckling …
    # m along the world's axes, of the point that moves most. Earlier releases gave none.
    displacement: tuple[float, float, float] | None = None


class LoadReport(BaseModel):
    applied: float  # kN, on the whole house
    reactions: float  # kN, from the ground
    members: dict[str, MemberLoad]


FORMAT_VERSION = 1
CAPACITY = "× capacity"  # the unit of an overload


class Mark(BaseModel):
    """What a finding measured: one point is a spot, two a distance, and more an outline."""

    points: list[tuple[float, float, float]]
    label: str


class Finding(BaseModel):
    """One cause of one failed test."""

    test: str = ""
    members: list[str]
    consequences: list[str] = []  # members that fail only because of `members`
    measured: float
    limit: float
    unit: str
    message: str
    fix: str
    marks: list[Mark] = []


class StabilityDetails(BaseModel):
    score: float = 0.0
    total_members: int = 0
    grounded_members: int = 0


class DualEndDetails(BaseModel):
    rafters_checked: int = 0
    rafters_failed: int = 0
    studs_checked: int = 0
    studs_failed: int = 0


class Verdict(BaseModel):
    """The defaults stand for what DreamHouse's verdicts may lack."""

    task_id: str | None = None
    all_passed: bool
    pass_rate: float = 0.0
    tests: dict[str, bool]
    stability_details: StabilityDetails = StabilityDetails()
    dual_end_details: DualEndDetails = DualEndDetails()
    format_version: int = FORMAT_VERSION
    rules: str = ""
    rules_version: int = 0
    settings: dict[str, float | str] = {}
    findings: list[Finding] = []
    warnings: list[str] = []
    loads: LoadReport | None = None
    likeness: Likeness | None = None
    joint_pass: bool | None = None  # sound and alike; None without a likeness
    reward: float | None = None  # from 0 to 1. Earlier releases gave none

    def set_likeness(self, likeness: Likeness | None) -> None:
        self.likeness = likeness
        self.joint_pass = self.all_passed and likeness.alike if likeness else None

    @property
    def merit(self) -> tuple[bool, bool, float]:
        """Orders an episode's attempts: a joint pass, then any sound house, then the nearest."""
        return bool(self.joint_pass), self.all_passed, self.reward or 0

    @property
    def failing_members(self) -> set[str]:
        """The causes, without what they bring down."""
        return {name for found in self.findings for name in found.members}

    @property
    def failed_tests(self) -> list[str]:
        return [test for test, passed in self.tests.items() if not passed]

    @property
    def headline(self) -> str:
        score = f"{sum(self.tests.values())}/{len(self.tests)}"
        return f"{'Passed' if self.all_passed else 'Failed'}: {score} tests"

    def findings_of(self, test: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.test == test]
