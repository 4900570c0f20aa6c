"""A file as of the session's last fingerprint. The disk is never read, so other files stay private."""

import os

from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.timeline import absolute, relative
from realitycheck.live.session import Session


def read_snapshot(session: Session, evidence: Evidence, path: str) -> str | None:
    from realitycheck.workspace.committed import read_committed

    file = absolute(evidence.root, path)
    root = max(
        (root for root in evidence.runs.roots if relative(root, file) is not None), key=len, default=""
    )
    _, state = session.ledger.tree(session.id, root)
    inner = relative(root, file)
    if state is None or inner is None:
        return None
    if inner in state["dirty"]:
        return session.contents.get(state["dirty"][inner][0] or "")
    prefix = max((prefix for prefix in state["heads"] if inner.startswith(prefix)), key=len, default="")
    head = state["heads"].get(prefix)
    return read_committed(os.path.join(root, prefix), head, inner[len(prefix) :]) if head else None
