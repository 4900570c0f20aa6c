"""``statusline``: the evidence as one line. A host reruns it often, so the line is kept between events."""

from __future__ import annotations

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    import argparse

    from realitycheck.live.session import Session

_KEPT_SECONDS = 10  # after that, look for edits that no hook saw
_INPUT_WAIT_SECONDS = 0.2


def configure(parser: argparse.ArgumentParser) -> None:
    from realitycheck.commands import options

    options.add_session(parser)


def run(args: argparse.Namespace) -> int:
    return print_line(args.session)


def print_line(wanted: str | None) -> int:
    from realitycheck.errors import Problem
    from realitycheck.hosts.claude.statusline import session_and_folder
    from realitycheck.live.find import find_session

    try:
        named, folder = session_and_folder(b"" if wanted else _piped_input())
        text = line(find_session(wanted or named, folder or os.getcwd(), os.environ))
    except Problem:
        text = ""
    except Exception:
        text = "realitycheck cannot read its ledger: run realitycheck doctor"
    if text:
        sys.stdout.buffer.write(text.encode() + b"\n")
    return 0


def line(session: Session) -> str:
    """Closes the session's ledger."""
    try:
        return _line(session)
    finally:
        session.ledger.close()


def _line(session: Session) -> str:
    kept = session.ledger.memo(session.id, "statusline")
    if kept and kept["updated"] == session.row.updated and 0 <= time.time() - kept["at"] < _KEPT_SECONDS:
        return str(kept["line"])
    import sqlite3
    from contextlib import suppress

    from realitycheck.commands.evidence import MARKS, report
    from realitycheck.text import count, one_line

    found = report(session)
    parts = ["realitycheck paused"] if found["paused"] else []
    parts += [f"{MARKS[check['outcome']]} {one_line(check['command'], 50)}" for check in found["checks"][-1:]]
    if found["unchecked_files"] and not (found["checks"] and found["checks"][-1]["outcome"] == "fail"):
        parts.append(f"{count(len(found['unchecked_files']), 'file')} unchecked")
    text = " · ".join(parts)
    with suppress(sqlite3.OperationalError):  # the line is true even if it cannot be kept
        session.ledger.save_memo(
            session.id, "statusline", {"updated": session.row.updated, "at": time.time(), "line": text}
        )
    return text


def _piped_input() -> bytes:
    """A host pipes its state in. A person or a script may leave stdin open and send nothing."""
    if sys.stdin is None or sys.stdin.isatty():
        return b""
    if sys.platform != "win32":
        import select

        if not select.select([sys.stdin], [], [], _INPUT_WAIT_SECONDS)[0]:
            return b""
    return sys.stdin.buffer.read(1_000_000)
