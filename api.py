"""The Python API: what the commands do, as functions. All that is public is in `__all__`."""

from .base.errors import HousewrightError
from .evaluation.batch.backlog import Tally
from .evaluation.batch.runner import Batch
from .evaluation.environment import Observation, Step
from .evaluation.training import TrainingEnvironment
from .integrations.trl_reward import FrameReward, frame_rows
from .taskpack.frame.generated import GeneratedTask, generate_task
from .taskpack.frame.task import Task
from .taskpack.layout.catalog import LayoutCase
from .tracks.frame.api import (
    Run,
    batch,
    compare,
    export,
    get_task,
    list_tasks,
    prompts,
    render,
    report,
    rescore,
    run,
    score,
    validate,
)
from .tracks.frame.comparison import Comparison
from .tracks.frame.rescoring import Rescoring
from .tracks.frame.summary import Summary
from .tracks.frame.training import frame_environment
from .tracks.home.api import home_environment, home_run, home_score
from .tracks.layout.api import (
    LayoutRun,
    design,
    get_test_cases,
    layout_environment,
    layout_frame,
    layout_run,
    layout_score,
)
from .tracks.layout.design import HouseDesign
from .tracks.layout.framing import FramedPlan
from .validation.frame.rule_sets import rule_set
from .validation.frame.rules import RuleSet
from .validation.frame.user_rules import Member
from .validation.frame.verdict import Finding, Verdict
from .validation.layout.score import PlanScore

__all__ = [
    "Batch",
    "Comparison",
    "Finding",
    "FrameReward",
    "FramedPlan",
    "GeneratedTask",
    "HouseDesign",
    "HousewrightError",
    "LayoutCase",
    "LayoutRun",
    "Member",
    "Observation",
    "PlanScore",
    "Rescoring",
    "RuleSet",
    "Run",
    "Step",
    "Summary",
    "Tally",
    "Task",
    "TrainingEnvironment",
    "Verdict",
    "batch",
    "compare",
    "design",
    "export",
    "frame_environment",
    "frame_rows",
    "generate_task",
    "get_task",
    "get_test_cases",
    "home_environment",
    "home_run",
    "home_score",
    "layout_environment",
    "layout_frame",
    "layout_run",
    "layout_score",
    "list_tasks",
    "prompts",
    "render",
    "report",
    "rescore",
    "rule_set",
    "run",
    "score",
    "validate",
]
