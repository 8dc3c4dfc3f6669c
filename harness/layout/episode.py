"""One case for one agent: ask, score, and feed the findings back while attempts are left."""

from pathlib import Path

from ...agents.agent import AgentError, Exchange, Question, QuestionTooLong, Reply
from ...agents.layout.prompt import feedback_on, prompt_for
from ...agents.layout.replies import plan_of
from ...base.files import write_file, write_json
from ...base.keys import redact
from ...taskpack.layout.case import LayoutCase
from ...validation.layout.plan import Plan, PlanError
from ...validation.layout.score import PlanScore, is_livable, unusable
from ...validation.layout.scoring import score_survey
from ...validation.layout.survey import Survey
from ..conversation import Conversation, Journal
from .summary import CASE, PLAN, SUMMARY, Attempt, Summary


def episode(case: LayoutCase, agent: str, attempts: int, folder: Path) -> Conversation[Summary]:
    """The best attempt counts. Replies that the folder holds are not asked for again."""
    journal, summary = Journal(folder), Summary(case=case.id, agent=agent, max_retries=attempts)
    write_json(folder / CASE, case.to_json())
    try:
        tried = yield from _attempts(case, journal, summary)
        # Of equal scores, the plan with the fewest findings; of those, the last.
        plan, summary.result = max(
            reversed(tried), key=lambda each: (each[1].score, bool(each[0]), -len(each[1].findings))
        )
        summary.status, summary.plan = ("scored", plan.to_json()) if plan else ("bad_reply", None)
        if plan and not (folder / PLAN).exists():  # one that is there may have been edited
            write_file(folder / PLAN, plan.to_text())
    except AgentError as error:
        summary.status, summary.error = "agent_error", redact(str(error))
        raise
    finally:
        summary.usage = journal.usage
        summary.model = journal.replies[-1].model if journal.replies else None
        write_json(folder / SUMMARY, summary.model_dump(mode="json"))
    return summary


def _attempts(
    case: LayoutCase, journal: Journal, summary: Summary
) -> Conversation[list[tuple[Plan | None, PlanScore]]]:
    tried: list[tuple[Plan | None, PlanScore]] = []
    exchanges: list[Exchange] = []
    for number in range(1, summary.max_retries + 1):
        history = [attempt.model_dump() for attempt in summary.history]
        question = Question(prompt_for(case.prompt), history=history, exchanges=[*exchanges])
        try:
            reply = yield from journal.ask(question)
        except QuestionTooLong:
            if tried:
                break
            raise
        plan, score = _judged(reply, case)
        tried.append((plan, score))
        exchanges.append(Exchange(reply, feedback_on(score)))
        summary.history.append(
            Attempt(
                attempt=number,
                status="scored" if plan else "bad_reply",
                score=score.score,
                findings=score.findings,
                feedback=exchanges[-1].told,
            )
        )
        if score.score == 100 and is_livable(score):
            break
    return tried


def _judged(reply: Reply, case: LayoutCase) -> tuple[Plan | None, PlanScore]:
    try:
        plan = plan_of(reply)
    except PlanError as error:
        return None, unusable(error)
    return plan, score_survey(Survey(plan), case.truth)
