"""A session's assumptions, folded from its events.

action            data
add               claim, reference, file, by. Its id is one more than the last
confirm, refute   id, evidence, file, content, by
reopen            id, by
reset
seen              file, content: what a referenced file holds now

``by`` is "user" or "agent". ``file`` is the file that the reference names, from the event's root or
absolute outside it, and ``content`` is an id for its bytes.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.timeline import absolute
from realitycheck.ledger.events import AssumptionEvent, Event

_STATUS_AFTER = {"confirm": "confirmed", "refute": "refuted", "reopen": "unverified"}


class Entry(NamedTuple):
    action: str
    by: str
    evidence: str
    at: float | None


@dataclass
class Assumption:
    id: int
    claim: str
    reference: str
    file: str  # absolute; "" if the reference is no file
    status: str = "unverified"
    evidence: str = ""
    stale: bool = False
    history: list[Entry] = field(default_factory=list)
    resolved_at: int = 0  # the position of the content that it was confirmed or refuted on
    content: str = ""  # the file's, then
    last_seen: str = ""  # the file's, when last read

    @property
    def by(self) -> str:
        """Who gave it its present status."""
        return self.history[-1].by

    @property
    def watches_file(self) -> bool:
        return bool(self.file) and self.status != "unverified"

    @property
    def overrules_user(self) -> bool:
        """Whether the agent has changed what the user last said of it."""
        users = [entry for entry in self.history if entry.by == "user" and entry.action != "add"]
        return bool(users) and _STATUS_AFTER[users[-1].action] not in ("unverified", self.status)


def book_of(evidence: Evidence) -> list[Assumption]:
    """The assumptions since the last reset, in the order of their ids."""
    book, timeline = declared(evidence.events), evidence.timeline
    for one in book:
        if one.watches_file and one.file in timeline.versions:
            one.stale = timeline.differs_from(one.resolved_at, one.file)
    return book


def declared(events: Iterable[Event]) -> list[Assumption]:
    """The book from its own events alone. Captures are untrusted, so one that makes no sense is skipped."""
    book: list[Assumption] = []
    for index, event in enumerate(events):
        if event["kind"] == "assumption" and isinstance(event.get("data"), dict):
            _apply(book, index, event)
    return book


def _apply(book: list[Assumption], index: int, event: AssumptionEvent) -> None:
    action, id = str(event.get("action")), event["data"].get("id")
    texts = {name: value for name, value in event["data"].items() if isinstance(value, str)}
    file = absolute(event.get("root", "/"), texts["file"]) if texts.get("file") else ""
    by = "user" if texts.get("by") == "user" else "agent"
    entry = Entry(action, by, texts.get("evidence", "") if action != "reopen" else "", event.get("at"))
    if action == "reset":
        book.clear()
    elif action == "add":
        claim, reference = texts.get("claim", ""), texts.get("reference", "")
        book.append(Assumption(len(book) + 1, claim, reference, file, history=[entry]))
    elif action == "seen":
        for one in book:
            if one.watches_file and one.file == file:
                one.last_seen = texts.get("content", "")
                one.stale = one.last_seen != one.content
    elif action in _STATUS_AFTER and isinstance(id, int) and 1 <= id <= len(book):
        one = book[id - 1]
        one.status, one.evidence, one.stale = _STATUS_AFTER[action], entry.evidence, False
        one.file, one.resolved_at = file or one.file, index
        one.content = one.last_seen = texts.get("content", "")
        one.history.append(entry)
