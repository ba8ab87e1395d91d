"""Questions whose answer is what the governing record says."""

from collections.abc import Sequence

from acworld_kernels.trade.subjects.claims import Claim
from acworld_kernels.trade.subjects.questions import QuestionKind, Report
from acworld_tasks.capabilities.dossier import Finding
from acworld_tasks.capabilities.family import Family
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.statements import Answer, menu, question

GROUNDING = Family("grounding", 2, "Say only what the records bear out, and cite them.")


def answer_from(
    target: int, finding: Finding, mode: Report | Claim, amount: int | None = None
) -> Answer:
    return Answer(target, mode, finding.evidence, [finding.citation], amount)


def ask_value(
    task: Task, finding: Finding, readings: Sequence[tuple[int, int]], asker: int = 0
) -> Answer:
    ref = question(task, task.me, QuestionKind.VALUE, finding.listing, finding.topic, issuer=asker)
    menu(task, task.dice, ref, readings)
    return answer_from(
        ref, finding, Report.VALUE if finding.value else Report.UNKNOWN, finding.value
    )
