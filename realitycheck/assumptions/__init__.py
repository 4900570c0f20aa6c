"""Assumptions: claims that someone relies on, and the evidence for or against each."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from realitycheck.assumptions.book import Assumption
    from realitycheck.evidence.derive import Evidence


def book_if_any(evidence: Evidence) -> list[Assumption]:
    """``book.book_of``, at no import cost for a session without assumptions."""
    if "assumption" not in evidence.kinds:
        return []
    from realitycheck.assumptions.book import book_of

    return book_of(evidence)
