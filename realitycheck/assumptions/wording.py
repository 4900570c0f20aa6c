"""Assumptions as text and as JSON."""

import time
from collections.abc import Sequence

from realitycheck.assumptions.book import Assumption
from realitycheck.ledger.events import Json
from realitycheck.text import one_line, plain

_DONE = {"add": "added", "confirm": "confirmed", "refute": "refuted", "reopen": "reopened"}


def as_json(one: Assumption) -> Json:
    return {
        "id": one.id,
        "claim": one.claim,
        "reference": one.reference,
        "status": one.status,
        "evidence": one.evidence,
        "stale": one.stale,
        "by": one.by,
        "history": [entry._asdict() for entry in one.history],
    }


def label(one: Assumption) -> str:
    overruled = ", against the user's word" if one.overrules_user else ""
    by = f" (by the agent{overruled})" if one.by == "agent" else ""
    return f"{one.status.upper()}{', STALE' if one.stale else ''}{by}"


def line(one: Assumption) -> str:
    reference = f" | {one_line(one.reference, 80)}" if one.reference else ""
    return f"#{one.id} {label(one)}: {one_line(one.claim)}{reference}"


def listing(book: Sequence[Assumption]) -> str:
    if not book:
        return "No assumptions are recorded. Add one with /assume add <claim> | <reference>"
    lines = []
    for one in book:
        lines += [line(one), *([f"   Evidence: {one_line(one.evidence)}"] if one.evidence else [])]
    return "\n".join(lines)


def in_full(one: Assumption) -> str:
    lines = [f"#{one.id} {label(one)}", f"Claim: {one.claim}"]
    if one.reference:
        lines.append(f"Reference: {one.reference}{' (changed since)' if one.stale else ''}")
    if one.evidence:
        lines.append(f"Evidence: {one.evidence}")
    lines.append("History:")
    for entry in one.history:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.at))
        evidence = f": {entry.evidence}" if entry.evidence else ""
        lines.append(f"  {when} {_DONE[entry.action]} by the {entry.by}{evidence}")
    return plain("\n".join(lines))


def unsettled(book: Sequence[Assumption]) -> list[Assumption]:
    """Those that nobody should build on, the refuted first."""
    found = [one for one in book if one.status != "confirmed" or one.stale or one.overrules_user]
    return sorted(found, key=lambda one: one.status != "refuted")
