"""One session's place in the ledger: finds it, and records events with their fingerprints."""

from __future__ import annotations

import os
import time

from realitycheck.ledger import store
from realitycheck.ledger.store import Ledger, SessionRow
from realitycheck.workspace import locate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from realitycheck.evidence.derive import Evidence
    from realitycheck.ledger.events import Change, Contents, Event

_CLOCK_STEP_SECONDS = 60


class Session:
    def __init__(self, ledger: Ledger, row: SessionRow, cwd: str) -> None:
        self.ledger = ledger
        self.row = row
        self.id = row.id
        self.cwd = cwd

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
        return self.ledger.events(self.id)

    def look(self) -> None:
        """Bring the record up to date with whatever has changed on disk since its last event."""
        self.record({"kind": "look"})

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
        from realitycheck.workspace.git import NoFingerprint

        event.setdefault("at", time.time())
        if "call_id" in event and self.ledger.has_call(self.id, event["kind"], event["call_id"]):
            return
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

        _, known = self.ledger.tree(self.id, root)
        began = time.time()
        found = scan(root, list(known["heads"]) if known else [])
        with self.ledger.transaction():
            taken, before = self.ledger.tree(self.id, root)
            # Hooks overlap. A stored scan that began after ours already holds all that ours saw.
            if not began < taken < began + _CLOCK_STEP_SECONDS:
                comparison = Comparison(root, before, found)
                self.ledger.save_tree(self.id, root, began, comparison.state)
                if comparison.texts:
                    self.ledger.keep(self.id, comparison.texts)
                # The first look only sets the baseline, unless it comes after a tool has run.
                if comparison.changes and (before or event["kind"] in ("shell", "edit")):
                    event["changes"] = comparison.changes
                    self._mark_other_sessions_edits(event, root, comparison.changes, since=taken)
            if event["kind"] != "look" or "changes" in event:
                self.append(event)

    def _mark_other_sessions_edits(
        self, event: Event, root: str, changes: dict[str, Change], since: float
    ) -> None:
        own_paths = event["paths"] if event["kind"] == "edit" else []
        for session, edit in self.ledger.recent_events("edit"):
            if (
                session != self.id
                and edit["kind"] == "edit"
                and edit["at"] > since
                and edit.get("root") == root
            ):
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
