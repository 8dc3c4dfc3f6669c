"""The Python API: what the commands do, as functions. All that is public is in `__all__`."""

from .base.errors import HousewrightError
from .harness.batch.runner import Batch
from .harness.batch.tally import Tally
from .harness.frame.judging import compare, export, report, rescore, validate
from .harness.frame.running import Run, batch, get_task, list_tasks, run
from .harness.frame.stored.comparison import Comparison
from .harness.frame.stored.rescoring import Rescoring
from .harness.frame.summary import Summary
from .harness.home.running import home_environment, home_run, home_score
from .harness.layout.running import LayoutRun, get_test_cases, layout_run, layout_score
from .taskpack.frame.task import Task
from .taskpack.layout.case import LayoutCase
from .validation.frame.own_checks import Member
from .validation.frame.rule_sets import rule_set
from .validation.frame.rules import RuleSet
from .validation.frame.verdict import Finding, Verdict
from .validation.layout.score import PlanScore

__all__ = [
    "Batch",
    "Comparison",
    "Finding",
    "HousewrightError",
    "LayoutCase",
    "LayoutRun",
    "Member",
    "PlanScore",
    "Rescoring",
    "RuleSet",
    "Run",
    "Summary",
    "Tally",
    "Task",
    "Verdict",
    "batch",
    "compare",
    "export",
    "get_task",
    "get_test_cases",
    "home_environment",
    "home_run",
    "home_score",
    "layout_run",
    "layout_score",
    "list_tasks",
    "report",
    "rescore",
    "rule_set",
    "run",
    "validate",
]
