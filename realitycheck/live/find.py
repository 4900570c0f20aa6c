"""Which session a command means: the one named, else the host's, else the latest in this work tree."""

from __future__ import annotations

from realitycheck.errors import BadInput, Refusal
from realitycheck.hosts import SESSION_VARIABLES
from realitycheck.ledger import store
from realitycheck.live.session import Session
from realitycheck.workspace import locate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping


class NoSession(Refusal):
    pass


def ledgers(cwd: str, environ: Mapping[str, str]) -> Iterator[store.Ledger]:
    return (store.Ledger(folder) for folder in locate.ledger_folders([cwd], environ) if store.exists(folder))


def sessions_here(cwd: str, environ: Mapping[str, str]) -> Iterator[Session]:
    """Those that have worked in this work tree or one around it, the most recently active first."""
    here = locate.normal(cwd)
    trees = locate.work_trees(here)
    if linked := [tree for tree in trees if locate.is_linked_worktree(tree)]:
        trees = trees[: trees.index(linked[0]) + 1]
    for ledger in ledgers(here, environ):
        for row in ledger.sessions():
            roots = (row.root, *ledger.roots(row.id))
            if any(root in trees if trees else locate.contains(root, here) for root in roots):
                yield Session(ledger, row, here)


def find_session(wanted: str | None, cwd: str, environ: Mapping[str, str]) -> Session:
    """``wanted`` may be the start of an id."""
    id = wanted or next((environ[name] for name in SESSION_VARIABLES if environ.get(name)), None)
    if id is None:
        for session in sessions_here(cwd, environ):
            return session
        raise NoSession("no session is recorded here yet. Run realitycheck init, then start the agent.")
    for ledger in ledgers(cwd, environ):
        exact = ledger.session(id)
        rows = [exact] if exact else [row for row in ledger.sessions() if row.id.startswith(id)]
        if len(rows) > 1:
            raise BadInput(f"{len(rows)} sessions start with {id}. Give more of the id.")
        if rows:
            return Session(ledger, rows[0], locate.normal(cwd))
    message = f"session {id} is not recorded here. realitycheck sessions lists those that are."
    raise BadInput(message) if wanted else NoSession(message)
