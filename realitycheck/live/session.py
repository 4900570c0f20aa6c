"""One session's place in the ledger: finds it, and records events with their fingerprints."""

from __future__ import annotations

import os
import sqlite3
import time

from realitycheck.ledger import store
from realitycheck.ledger.store import Ledger, SessionRow
from realitycheck.workspace import locate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from realitycheck.evidence.derive import Evidence
    from realitycheck.ledger.events import Change, Contents, Event
    from realitycheck.workspace.fingerprint import Comparison, Named

_CLOCK_STEP_SECONDS = 60
_WORK = ("shell", "edit", "unseen")
GAP_PREFIX = "gap-"
NOT_RECORDED = "tool calls that could not be recorded"


def gap_marker(folder: str, session: str) -> str:
    """The file that says that one of the session's events was lost."""
    return os.path.join(folder, GAP_PREFIX + session.encode()[-100:].hex())


class Session:
    def __init__(self, ledger: Ledger, row: SessionRow, cwd: str) -> None:
        self.ledger = ledger
        self.row = row
        self.id = row.id
        self.cwd = cwd
        self._unsaved: list[Event] = []

    @classmethod
    def open(
        cls, id: str, cwd: str, environ: Mapping[str, str], *, project: str = "", host: str = ""
    ) -> Session:
        """The session wherever it is recorded, since ``cwd`` moves. A new one is stored on first use."""
        folders = locate.ledger_folders([project, cwd] if project else [cwd], environ)
        first = Ledger(folders[0]) if store.exists(folders[0]) else None
        if first and (row := first.session(id)):
            return cls(first, row, cwd)
        for folder in filter(store.exists, folders[1:]):
            if found := cls._look_in(folder, id, cwd):
                return found
        begun, now = locate.normal(project or cwd), time.time()
        row = SessionRow(id, locate.project_root(begun), begun, host, "", now, now)
        return cls(first or Ledger(folders[0]), row, cwd)

    @classmethod
    def _look_in(cls, folder: str, id: str, cwd: str) -> Session | None:
        try:
            ledger = Ledger(folder)
            row = ledger.session(id)
        except Exception:  # another project's broken ledger is not this one's problem
            return None
        return cls(ledger, row, cwd) if row else None

    def events(self) -> list[Event]:
        return self.ledger.events(self.id) + self._unsaved

    def look(self) -> None:
        """Bring the record up to date with whatever has changed on disk since its last event."""
        event: Event = {"kind": "look"}
        try:
            self.record(event)
        except sqlite3.OperationalError:  # a report must be true even if the ledger cannot be written
            if "changes" in event:
                self._unsaved = [event]

    def evidence(self, environ: Mapping[str, str]) -> Evidence:
        from realitycheck.evidence.derive import Evidence
        from realitycheck.live import settings

        events = self.events()
        return Evidence(events, self.contents, settings.in_force(self, events, environ)["checks"])

    @property
    def contents(self) -> Contents:
        from realitycheck.ledger.contents import KeptContents

        return KeptContents(self.ledger, self.id)

    def append(self, event: Event) -> None:
        """Store an event without a fingerprint."""
        from realitycheck.ledger.masking import masked

        event.setdefault("at", time.time())
        self.ledger.append(self.row, masked(event))

    def record(self, event: Event) -> None:
        """Store an event with the work tree's changes since the last one, or why they are unknown."""
        event.setdefault("at", time.time())
        if self._is_repeat(event):
            return
        if event["kind"] != "look":
            self._record_gap(event)
        self._record(event)

    def _record_gap(self, following: Event) -> None:
        marker = gap_marker(self.ledger.folder, self.id)
        if not os.path.exists(marker):
            return
        gap: Event = {"kind": "unseen", "what": NOT_RECORDED, "report": "", "at": following["at"]}
        # Between turns, or with no earlier fingerprint, the user's work would be put down to the lost calls.
        if following["kind"] not in ("prompt", "start") and self.ledger.roots(self.id):
            self._record(gap)
        else:
            self.append(gap)
        try:  # noqa: SIM105 - contextlib is slow to import
            os.remove(marker)
        except FileNotFoundError:
            pass

    def _is_repeat(self, event: Event) -> bool:
        return "call_id" in event and self.ledger.has_call(self.id, event["kind"], event["call_id"])

    def _record(self, event: Event) -> None:
        from realitycheck.workspace.git import NoFingerprint

        root = event["root"] = self._root_of(event)
        try:
            self._append_with_changes(event, root)
        except NoFingerprint as problem:
            event["blind"] = str(problem)
            if event["kind"] != "look":
                self.append(event)

    def _append_with_changes(self, event: Event, root: str) -> None:
        from realitycheck.workspace.fingerprint import Comparison
        from realitycheck.workspace.scan import scan

        taken, before = self.ledger.tree(self.id, root)
        named, began = _named_files(event, root), time.time()
        found = scan(root, list(before["heads"]) if before else [])
        # Compared before taking the lock, so that other sessions do not wait for a large first snapshot.
        comparison: Comparison | None = None
        if self.ledger.tree_taken(self.id, root) == taken:
            comparison = Comparison(root, before, found, named)
            self._attach(event, comparison, taken)
        with self.ledger.transaction():
            if self._is_repeat(event):
                return  # its changes stay for the next event to find
            if self.ledger.tree_taken(self.id, root) != taken:
                event.pop("changes", None)
                taken, before = self.ledger.tree(self.id, root)
                comparison = None
                # Hooks overlap. A scan that began after ours holds all that git told us.
                is_overtaken = began < taken < began + _CLOCK_STEP_SECONDS
                if not is_overtaken or not named.keys() <= before["dirty"].keys():
                    if is_overtaken:
                        began, found = time.time(), scan(root, list(before["heads"]))
                    comparison = Comparison(root, before, found, named)
                    self._attach(event, comparison, taken)
            if comparison:
                self.ledger.save_tree(self.id, root, began, comparison.state)
                if comparison.texts:
                    self.ledger.keep(self.id, comparison.texts)
            if event["kind"] != "look" or "changes" in event:
                self.append(event)

    def _attach(self, event: Event, comparison: Comparison, since: float) -> None:
        # The first look only sets the baseline, unless it comes after a tool has run.
        if comparison.changes and (since or event["kind"] in _WORK):
            event["changes"] = comparison.changes
            self._mark_other_sessions_edits(event, event["root"], comparison.changes, since)

    def _mark_other_sessions_edits(
        self, event: Event, root: str, changes: dict[str, Change], since: float
    ) -> None:
        own_paths = event["paths"] if event["kind"] == "edit" else []
        for _, edit in self.ledger.recent_events("edit", but_not_of=self.id):
            if edit["kind"] == "edit" and edit["at"] > since and edit.get("root") == root:
                for path, theirs in edit.get("changes", {}).items():
                    named = f"{root}/{path}" in edit["paths"] and f"{root}/{path}" not in own_paths
                    if named and path in changes and changes[path]["new"] == theirs["new"]:
                        changes[path]["arrived"] = True

    def _root_of(self, event: Event) -> str:
        """The edited file's work tree if it has one, else the shell's, else the session's own."""
        places = [os.path.dirname(path) for path in event["paths"][:1]] if event["kind"] == "edit" else []
        known = [self.row.root, *self.ledger.roots(self.id)]
        for place in (*places, self.cwd):
            trees = locate.work_trees(place)
            for tree in trees:  # a submodule or a nested repository is part of the tree around it
                if tree in known or locate.is_linked_worktree(tree):
                    return tree
            if locate.contains(self.row.root, locate.normal(place)):
                return self.row.root
            if trees and trees[0] != locate.normal(os.path.expanduser("~")):  # not a dotfiles repository
                return trees[0]
        return self.row.root


def _named_files(event: Event, root: str) -> Named:
    if event["kind"] != "edit":
        return {}
    original = event.get("original", ...)
    before = original.encode(errors="replace") if isinstance(original, str) else original
    inside = (path for path in event["paths"] if locate.contains(root, path) and path != root)
    return {
        inner: before if path == event["paths"][0] else ...
        for path in inside
        if ".git" not in (inner := path[len(root) :].lstrip("/")).split("/")
    }
