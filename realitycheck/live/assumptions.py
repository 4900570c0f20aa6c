"""Acts on a session's assumptions. Past a limit we refuse, so nothing is ever dropped."""

import hashlib
import os
import re
import sqlite3

from realitycheck.assumptions.book import Assumption, book_of, declared
from realitycheck.errors import BadInput, Refusal
from realitycheck.evidence.timeline import relative
from realitycheck.live import caller
from realitycheck.live.session import Session
from realitycheck.text import one_line, plain
from realitycheck.workspace import locate

MAX_CLAIMS = 500
MAX_HISTORY = 50
MAX_CHARACTERS = 4_000  # for a claim, a reference or a piece of evidence

_MAX_HASHED_BYTES = 8_000_000  # a larger file is known by its size and time


def current(session: Session) -> list[Assumption]:
    if session.ledger.last_event(session.id, "assumption") is None:
        return []
    session.look()
    try:
        look_at_files(session)
    except sqlite3.OperationalError:  # a list must be true even if the ledger cannot be written
        book = _book(session)
        for one in book:
            one.stale = one.watches_file and _content(one.file) != one.content
        return book
    return book_of(session.evidence(os.environ))


def look_at_files(session: Session) -> None:
    """Fingerprints leave out what git ignores and what lies outside the work tree, so read those here."""
    watched = {(one.file, one.last_seen) for one in _book(session) if one.watches_file}
    contents, root = {file: _content(file) for file in dict(watched)}, session.row.root
    for file in {file for file, seen in watched if contents[file] != seen}:
        _store(session, "seen", root, file=relative(root, file) or file, content=contents[file])


def find(book: list[Assumption], id: str) -> Assumption:
    number = id.strip().removeprefix("#")
    if not number:
        raise BadInput("the id is missing. Give an assumption's number, as list shows it.")
    if not (number.isdecimal() and len(number) < 10):
        raise BadInput(f"{one_line(id, 40)!r} is no id. Give an assumption's number, as list shows it.")
    if not 1 <= int(number) <= len(book):
        raise Refusal(f"there is no assumption {int(number)}; this session has {len(book)}. See list.")
    return book[int(number) - 1]


def add(session: Session, claim: str, reference: str, by: str) -> Assumption:
    claim, reference = _cleaned(claim, "claim"), _cleaned(reference, "reference")
    if not claim:
        raise BadInput("the claim is missing. Use add <claim> | <reference>; the reference is optional.")
    with caller.saving():
        root, file = caller.look(session), _file_named(reference, session)
        with session.ledger.transaction():
            if len(_book(session)) >= MAX_CLAIMS:
                raise Refusal(f"a session holds at most {MAX_CLAIMS} assumptions. The user can reset them.")
            _store(
                session,
                "add",
                root,
                claim=claim,
                reference=reference,
                file=relative(root, file) or file,
                by=by,
            )
            return _book(session)[-1]


def update(session: Session, action: str, id: str, evidence: str, by: str) -> Assumption:
    """``action`` is confirm, refute or reopen."""
    evidence = _cleaned(evidence, "evidence")
    if action != "reopen" and not evidence:
        raise BadInput(f"{action} needs evidence. Use {action} <id> | <evidence>.")
    with caller.saving():
        root = caller.look(session)
        with session.ledger.transaction():
            one = find(_book(session), id)
            if action == "reopen" and one.status == "unverified":
                raise Refusal(f"assumption {one.id} is UNVERIFIED already, so there is nothing to reopen.")
            if len(one.history) >= MAX_HISTORY:
                raise Refusal(
                    f"assumption {one.id} is at the limit of {MAX_HISTORY} history entries. Add it anew."
                )
            found = {} if action == "reopen" else {"evidence": evidence}
            if found and (file := one.file or _file_named(one.reference, session)):
                found.update(file=relative(root, file) or file, content=_content(file))
            _store(session, action, root, id=one.id, by=by, **found)
            return _book(session)[one.id - 1]


def reset(session: Session) -> int:
    """Returns how many were cleared."""
    with caller.saving(), session.ledger.transaction():
        if cleared := len(_book(session)):
            _store(session, "reset", session.row.root)
        return cleared


def _book(session: Session) -> list[Assumption]:
    return declared(session.ledger.events(session.id, "assumption"))


def _store(session: Session, action: str, root: str, /, **data: object) -> None:
    session.append({"kind": "assumption", "action": action, "data": data, "root": root})


def _cleaned(text: str, what: str) -> str:
    if len(text) > 10 * MAX_CHARACTERS or len(text := plain(text).strip()) > MAX_CHARACTERS:
        raise Refusal(f"the {what} is over the limit of {MAX_CHARACTERS:,} characters. Shorten it.")
    return text


def _file_named(reference: str, session: Session) -> str:
    """The file in "src/db.py", "@src/db.py", "`src/db.py:12`" or "src/db.py#L3 (the pool)"; else ""."""
    for written in (reference, *reference.split()[:1]):
        bare = written.strip("`'\",").removeprefix("@")
        for name in (written, bare, re.split(r"#|::|:\d", bare, maxsplit=1)[0]):
            for folder in (session.cwd, session.row.project, session.row.root):
                path = os.path.join(folder, os.path.expanduser(name))
                if os.path.isfile(path):
                    return locate.normal(path)
    return ""


def _content(file: str) -> str:
    """An id for the file's bytes; "" if it is gone."""
    try:
        if not os.path.isfile(file):
            return ""
        if (found := os.stat(file)).st_size > _MAX_HASHED_BYTES:
            return f"{found.st_size}:{found.st_mtime_ns}"
        with open(file, "rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest()[:16]
    except OSError:
        return "unreadable"
