"""Holes in the record. Each becomes an ``unseen`` event, so that no rule takes silence for proof.

The ledger may be what failed, so a hole is first noted as an empty file beside it.
"""

import contextlib
import os

from realitycheck.hosts import Call
from realitycheck.ledger import repair, store
from realitycheck.live.session import gap_marker


def note(session: str, folders: list[str]) -> None:
    """Tell the session's next event that something before it is missing."""
    for folder in [*filter(store.exists, folders)] or folders[:1]:
        with contextlib.suppress(OSError):  # where not even this can be written, no block can be saved either
            os.makedirs(folder, mode=0o700, exist_ok=True)
            os.close(os.open(gap_marker(folder, session), os.O_CREAT | os.O_WRONLY, 0o600))


def start_afresh(call: Call, folders: list[str]) -> str:
    """Set the corrupt ledger aside. Returns what to tell the user."""
    kept = next(filter(None, map(repair.set_aside, filter(store.exists, folders))), "")
    note(call.session, [os.path.dirname(kept)] if kept else folders)
    where = f" as {kept}" if kept else ""  # another hook may have moved it
    unjudged = "this stop is" if call.moment == "stop" else "what was asked before now is"
    return (
        f"realitycheck: the ledger was corrupt and is kept{where}. "
        f"A new one has started, so {unjudged} not judged."
    )
