"""What a plan and assumptions mean for a stop, beyond the ``open_task`` rule."""

from realitycheck.assumptions import book_if_any
from realitycheck.evidence.derive import Evidence
from realitycheck.gate.rules.case import Case
from realitycheck.plan import board_if_any

AWAITS_APPROVAL = "the plan waits for approval"
_MOST_REMINDERS = 8


def awaits_approval(case: Case) -> bool:
    """Proposing a plan is no way round the gate: work that is presented as finished is still weighed."""
    evidence, reading, board = case.evidence, case.reading, board_if_any(case.evidence)
    if board is None or board.approved:
        return False
    asks = "approv" in evidence.stops[-1]["message"].lower()
    if not asks and board.proposed_at < evidence.turn_start:
        return False

    def has_edited(since: int) -> bool:
        return any(board.path_of(edit.file) != board.file for edit in evidence.edits(since))

    if not has_edited(evidence.turn_start):
        return True
    is_presented = reading.says_done or reading.passing
    return not has_edited(max(board.proposed_at, evidence.turn_start)) and (asks or not is_presented)


def has_open_tasks(evidence: Evidence) -> bool:
    if (board := board_if_any(evidence)) is None:
        return False
    from realitycheck.plan.moves import open_tasks

    return bool(open_tasks(board))


def leaves_plan_unfinished(evidence: Evidence) -> bool:
    """A task that was blocked in an earlier turn does not keep a new request from being complete."""
    board = board_if_any(evidence)
    if board is None or not board.approved or board.is_finished:
        return False
    return any(event["kind"] == "plan" for event in evidence.events[evidence.turn_start :]) or has_open_tasks(
        evidence
    )


def reminders(evidence: Evidence) -> list[str]:
    """For the user, when the work ends."""
    lines = []
    if board := board_if_any(evidence):
        from realitycheck.plan.wording import caveats

        lines += _first(caveats(board), "/realitycheck plan")
    if book := book_if_any(evidence):
        from realitycheck.assumptions import wording

        lines += _first([f"Assumption {wording.line(one)}" for one in wording.unsettled(book)], "/assume")
    return lines


def _first(lines: list[str], command: str) -> list[str]:
    more = len(lines) - _MOST_REMINDERS
    return [*lines[:_MOST_REMINDERS], *([f"{more} more: see {command}"] if more > 0 else [])]
