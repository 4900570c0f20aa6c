"""Task plans: what was approved, who may edit what, and which tasks the record shows to be verified."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from realitycheck.evidence.derive import Evidence
    from realitycheck.plan.tasks import Board


def board_if_any(evidence: Evidence) -> Board | None:
    """``board.board_of``, at no import cost for a session without a plan."""
    if "plan" not in evidence.kinds:
        return None
    from realitycheck.plan.board import board_of

    return board_of(evidence)
