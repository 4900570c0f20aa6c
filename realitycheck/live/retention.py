"""Keeps the ledger bounded: idle sessions go, and so do a long session's surplus file versions."""

import contextlib
import os
import sqlite3
import time
from typing import TYPE_CHECKING, NamedTuple

from realitycheck.ledger.store import Ledger, SessionRow
from realitycheck.live.session import GAP_PREFIX, Session
from realitycheck.workspace.scan import LFS_SCRATCH

if TYPE_CHECKING:
    from realitycheck.evidence.derive import Evidence
    from realitycheck.ledger.events import Event

DAYS = 30
SESSION_TEXT_BYTES = 32_000_000  # as stored, compressed
AUTOMATIC_SECONDS = 0.5
_DAY = 24 * 3600
_PAGES_AT_A_TIME = 500


class Swept(NamedTuple):
    deleted: int
    unfinished: int  # idle for long enough, and kept all the same


def sweep(ledger: Ledger, days: float = DAYS, deadline: float = float("inf")) -> Swept:
    """Delete the sessions idle for ``days``, the oldest first, until ``time.monotonic`` says to stop."""
    cutoff, deleted, unfinished = time.time() - days * _DAY, 0, 0
    for row in reversed(ledger.sessions()):
        if row.updated > cutoff or time.monotonic() > deadline:
            break
        if _is_unfinished(ledger, row):
            unfinished += 1
        else:
            deleted += ledger.forget(row)
    _clear_leftovers(ledger.folder)
    return Swept(deleted, unfinished)


def sweep_if_due(session: Session) -> None:
    """At most once a day, and briefly. What it does not get to waits for the next day."""
    ledger, deadline = session.ledger, time.monotonic() + AUTOMATIC_SECONDS
    with contextlib.suppress(sqlite3.OperationalError, OSError):  # housekeeping never fails a session
        if 0 <= time.time() - (ledger.memo("", "swept") or 0) < _DAY:
            return
        ledger.save_memo("", "swept", time.time())
        sweep(ledger, DAYS, deadline)
        while ledger.shrink(_PAGES_AT_A_TIME) and time.monotonic() < deadline:
            pass


def trim(session: Session, evidence: "Evidence") -> None:
    """Past the limit, drop the oldest file versions that no coming stop can need, down to half of it."""
    sizes = session.ledger.held_sizes(session.id)
    total = sum(size for _, size in sizes)
    if total <= SESSION_TEXT_BYTES:
        return
    with session.ledger.transaction():
        needed, surplus = _needed_texts(session, evidence), []
        for content, size in sizes:
            if total > SESSION_TEXT_BYTES // 2 and content not in needed:
                surplus.append(content)
                total -= size
        session.ledger.release(session.id, surplus)


def _needed_texts(session: Session, evidence: "Evidence") -> set[str | None]:
    """Each file as it is now, and both sides of the work on every request that can still be taken up."""
    starts = {0, evidence.turn_start, evidence.open_since, evidence.unfinished_since}
    starts.update(d.start for d in evidence.directives.all if d.start >= evidence.unfinished_since)
    needed = {side for start in starts for edit in evidence.edits(start) for side in (edit.old, edit.new)}
    needed.update(versions[-1].new for versions in evidence.timeline.versions.values())
    for root in session.ledger.roots(session.id):
        _, state = session.ledger.tree(session.id, root)
        needed.update(entry[0] for part in ("dirty", "clean") for entry in state[part].values())
    return needed


def _is_unfinished(ledger: Ledger, row: SessionRow) -> bool:
    """Remembered, or the same open sessions would use up every day's time."""
    if ledger.memo(row.id, "unfinished") == row.updated:
        return True
    from realitycheck.evidence.directives import Directives
    from realitycheck.plan.board import is_unfinished

    directives = Directives()
    events: list[Event] = []
    for event in ledger.events(row.id):
        events.append(event)
        directives.add(events)
    if not directives.open and not is_unfinished([event for event in events if event["kind"] == "plan"]):
        return False
    ledger.save_memo(row.id, "unfinished", row.updated)
    return True


def _clear_leftovers(folder: str) -> None:
    import shutil

    shutil.rmtree(os.path.join(folder, LFS_SCRATCH), ignore_errors=True)
    for name in os.listdir(folder):
        path = os.path.join(folder, name)
        with contextlib.suppress(FileNotFoundError):
            if name.startswith(GAP_PREFIX) and time.time() - os.path.getmtime(path) > DAYS * _DAY:
                os.remove(path)
