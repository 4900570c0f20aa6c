"""The session behind a call that no hook delivers: an MCP tool, or an agent that has no hooks at all."""

import sqlite3
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from realitycheck.errors import Problem
from realitycheck.hosts import SESSION_VARIABLES
from realitycheck.ledger.events import Json, Look
from realitycheck.live import find
from realitycheck.live.session import Session
from realitycheck.workspace import locate

_TURN_SECONDS = 3600  # a turn that has been silent for longer was interrupted
_SESSIONS_IN_VIEW = 200


def mcp_session(call_id: str, client: str, cwd: str, environ: Mapping[str, str]) -> Session | None:
    """The server outlives /clear, so the session id in its environment is of no use."""
    for ledger in find.ledgers(cwd, environ):
        rows = [
            ledger.session(id)
            for id, look in ledger.recent_events("look")
            if call_id and look.get("call_id") == call_id
        ]
        rows += [row for row in ledger.sessions()[:_SESSIONS_IN_VIEW] if row.client == client]
        for row in filter(None, rows):
            return Session(ledger, row, _working_folder(Session(ledger, row, row.project)))
        ledger.close()
    return next(find.sessions_here(cwd, environ), None)


def _working_folder(session: Session) -> str:
    """The server stays where it was started, while the agent may have moved to another work tree."""
    events = [session.ledger.last_event(session.id, kind) for kind in ("prompt", "shell")]
    latest: Json = max(filter(None, events), key=lambda event: event["at"], default={})
    root: str = latest.get("root", session.row.root)
    return root if root != session.row.root and locate.is_linked_worktree(root) else session.row.project


def find_or_begin(wanted: str | None, cwd: str, environ: Mapping[str, str]) -> Session:
    """As ``find_session``, but where hooks have recorded none, a new one. It is stored on first use."""
    try:
        return find.find_session(wanted, cwd, environ)
    except find.NoSession:
        return begin(next(filter(None, map(environ.get, SESSION_VARIABLES)), ""), cwd, environ)


def begin(id: str, cwd: str, environ: Mapping[str, str]) -> Session:
    root = locate.project_root(cwd)
    # Named after the folder, so that two first commands at once begin the same session.
    id = id or str(uuid.uuid5(uuid.NAMESPACE_URL, ascii(root)))
    return Session.open(id, locate.normal(cwd), environ, project=root)


def look(session: Session) -> str:
    """As ``Session.look``. Returns the work tree that the session is in now."""
    event: Look = {"kind": "look"}
    session.record(event)
    return event["root"]


def is_at_work(session: Session) -> bool:
    """Whether hooks are watching a turn of this session now. No variable that an agent can unset says so."""
    last = session.ledger.last_event
    active = max((last(session.id, kind) or {}).get("at", 0.0) for kind in ("prompt", "shell", "edit"))
    decision = last(session.id, "decision")
    has_stopped = decision and decision["at"] > active and decision["outcome"] not in ("blocked", "waiting")
    return bool(not has_stopped and time.time() - active < _TURN_SECONDS)


@contextmanager
def saving() -> Iterator[None]:
    """Turns a ledger that is locked, full or read-only into an error that says so."""
    try:
        yield
    except (sqlite3.OperationalError, OSError) as error:
        raise Problem(
            f"nothing was saved: the ledger cannot be written ({error}). Run realitycheck doctor."
        ) from error
