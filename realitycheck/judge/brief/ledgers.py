"""The plan and the assumptions, as titled lists of facts for the judge."""

from collections.abc import Iterator

from realitycheck.assumptions import book_if_any
from realitycheck.evidence.derive import Evidence
from realitycheck.plan import board_if_any
from realitycheck.text import one_line


def lists(evidence: Evidence) -> Iterator[tuple[str, list[str]]]:
    if board := board_if_any(evidence):
        from realitycheck.plan import wording as plan

        tasks = sorted(board.tasks.values(), key=lambda task: task.holds_good)
        yield (
            one_line(plan.heading(board), 400),
            [f"{one_line(t.spec.title, 80)}: {plan.line(t)}" for t in tasks],
        )
        widened = [f"{task.id}: {plan.names(task.widened)}" for task in tasks if task.widened]
        yield "Files that the agent added to tasks after approval", widened
        yield "Changed outside the running tasks' files", [stray.path for stray in board.strays]
    if book := book_if_any(evidence):
        from realitycheck.assumptions import wording

        yield (
            "Assumptions that are refuted, unverified or stale",
            [
                wording.line(one) + (f"; evidence: {one.evidence}" if one.evidence else "")
                for one in wording.unsettled(book)
            ],
        )
