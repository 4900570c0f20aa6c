"""Compares a scan with the one before it, by content.

Events store only the resulting changes, so nothing later depends on the user's commits surviving.
A commit changes nothing here, and an undone edit gets its old id back.
"""

from __future__ import annotations

import os
import time

from realitycheck.workspace import commits, files, locate
from realitycheck.workspace.scan import why_unreported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from types import EllipsisType
    from typing import NotRequired, TypedDict

    from realitycheck.ledger.events import Change
    from realitycheck.workspace.scan import Scan

    # A content id, why it has no text (or ""), and the stat signature that it was read under.
    Entry = tuple[str | None, str, str]
    # The files that an edit tool wrote, each with its bytes before: None if it is new, ... if not known.
    Named = Mapping[str, bytes | EllipsisType | None]

    class State(TypedDict):
        heads: dict[str, str | None]
        dirty: dict[str, Entry]
        # What a path that we have seen holds when git calls it clean. With autocrlf or LFS
        # that is not what HEAD holds.
        clean: dict[str, Entry]
        # Edited files that git does not report, with the reason. They stay in ``dirty``.
        watched: NotRequired[dict[str, str]]


MAX_WATCHED_FILES = 1_000
_SETTLED_SECONDS = 2  # a file written this recently could change again within the same timestamp
_RECENT_SECONDS = 60
_UNSETTLED = "?"
_ABSENT: Entry = (None, "", "")
_UNKNOWN: Entry = ("unknown", "unseen", "")


class Comparison:
    """``changes`` since ``before``, the ``texts`` of their sides, and the ``state`` for next time."""

    def __init__(self, root: str, before: State | None, scan: Scan, named: Named) -> None:
        self._root = root
        self._scan = scan
        self._before: State = before or {"heads": scan.heads, "dirty": {}, "clean": {}}
        self._algorithms = {
            prefix: "sha256" if self._uses_sha256(prefix, head) else "sha1"
            for prefix, head in scan.heads.items()
        }
        self._moves = self._find_moves()
        self._reader = files.Reader(root)
        self._to_fetch: dict[str, dict[str, str]] = {}
        self._watched = dict(self._before.get("watched", {}))
        self._originals: dict[str, Entry] = {}
        self.state: State = {"heads": scan.heads, "dirty": {}, "clean": dict(self._before["clean"])}
        self.changes: dict[str, Change] = {}
        self.texts = self._reader.texts
        self._watch_unreported(named, is_first=before is None)
        paths = {**self._before["dirty"], **scan.dirty, **self._moves, **self._watched}
        # Reading is rationed, so what is likeliest to be the agent's work goes first.
        groups: tuple[list[str], ...] = ([], [], [])
        for path in paths:
            groups[0 if path in named else 2 if path in self._before["dirty"] else 1].append(path)
        for group in groups:
            for path in group:
                self._compare(path)
            self._fetch_committed_sides(named)
        if self._watched:
            self.state["watched"] = self._watched

    def _uses_sha256(self, prefix: str, head: str | None) -> bool:
        return len(head) == 64 if head else locate.uses_sha256(os.path.join(self._root, prefix))

    def _watch_unreported(self, named: Named, is_first: bool) -> None:
        for path in [path for path in self._watched if path in self._scan.dirty or path in self._moves]:
            del self._watched[path]
        for path, original in named.items():
            is_reported = path in self._scan.dirty or path in self._moves
            if is_reported and is_first and original is not ...:
                self._note_original(path, original)  # or the user's uncommitted work would join the edit
            elif not is_reported and self._was_just_written(path) and self._watch(path):
                self._note_original(path, original)

    def _was_just_written(self, path: str) -> bool:
        """A tool also names the files that it failed to edit."""
        full = os.path.join(self._root, path)
        return files.status(full) is not None and time.time() - files.changed_at(full) < _RECENT_SECONDS

    def _note_original(self, path: str, original: bytes | EllipsisType | None) -> None:
        if path in self._before["dirty"]:
            return
        if isinstance(original, bytes):
            content = self._reader.identify_bytes(path, original, self._algorithm(path))
            self._originals[path] = (content, self._reader.opaque.get(content, ""), "")
        else:
            self._originals[path] = _ABSENT if original is None else self._before["clean"].get(path, _UNKNOWN)

    def _watch(self, path: str) -> bool:
        if path not in self._watched and len(self._watched) < MAX_WATCHED_FILES:
            prefix, why = self._repository(path), "ignored"
            if prefix in self._scan.heads:
                folder = os.path.join(self._root, prefix)
                why = why_unreported(folder, path[len(prefix) :], self._scan.deadline)
            if why:
                self._watched[path] = why
        return path in self._watched

    def _find_moves(self) -> dict[str, commits.Move]:
        old_heads, heads = self._before["heads"], self._scan.heads
        found: dict[str, commits.Move] = {}
        for prefix, head in heads.items():
            old = old_heads.get(prefix, self._scan.pinned.get(prefix))
            if old != head:
                found.update(commits.moves(self._root, prefix, old, head, self._scan.deadline))
        for prefix in old_heads.keys() - heads.keys():
            found[prefix + ".git"] = commits.Move(prefix, old_heads[prefix], None, arrived=True)
        return found

    def _compare(self, path: str) -> None:
        move = self._moves.get(path)
        is_dirty = path in self._scan.dirty or path in self._watched
        was_dirty = path in self._before["dirty"]
        seen = self._originals.get(path) or self._before["dirty"].get(path) or self._before["clean"].get(path)
        old = seen or (move.old if move else self._scan.dirty[path], "", "")
        arrived = (
            path in self._scan.merged
            or (path in self._scan.conflicted and not was_dirty)
            or bool(move and move.arrived and not is_dirty)
        )

        if move and arrived and not seen and not is_dirty:
            new = (move.new, "", "")  # a branch switch can bring thousands: do not read them
        else:
            new = self._read(path, seen)
            known = None if is_dirty or move else self._before["clean"].get(path)
            if known and known[0] and new[0] not in (None, old[0]):
                new = known  # restored, though a checkout may have given it other line endings
            elif known and new[0] and new[0] != known[0] and self._watch(path):
                is_dirty = True  # not restored: git was told to look away
            elif not is_dirty:
                self.state["clean"][path] = new
        if is_dirty:
            self.state["dirty"][path] = new
            if move:
                self.state["clean"].pop(path, None)
            elif not was_dirty and old[0] and path not in self._watched:
                self.state["clean"][path] = old

        if old[0] != new[0]:
            self.changes[path] = self._change(path, old, new, arrived)
        if old[0] and not seen and (is_dirty or not arrived):
            self._to_fetch.setdefault(self._repository(path), {})[path] = old[0]

    def _change(self, path: str, old: Entry, new: Entry, arrived: bool) -> Change:
        change: Change = {"old": old[0], "new": new[0]}
        if arrived:
            change["arrived"] = True
        else:
            change["at"] = files.changed_at(os.path.join(self._root, path))
        if old[1] or new[1]:
            change["opaque"] = new[1] or old[1]
        if self._watched.get(path) == "ignored":
            change["ignored"] = True
        return change

    def _read(self, path: str, seen: Entry | None) -> Entry:
        found = files.status(os.path.join(self._root, path))
        if found is None:
            return _ABSENT
        signature = files.signature(found)
        if seen and seen[2] == signature:
            return seen
        content = self._reader.identify(path, found, self._algorithm(path))
        if content.startswith(files.BY_STAT):
            if seen and seen[2] == _UNSETTLED + signature:
                return seen  # no time to make sure, and another kind of id would pass for a change
        elif time.time() - found.st_ctime <= _SETTLED_SECONDS:
            signature = _UNSETTLED + signature
        return content, self._reader.opaque.get(content, ""), signature

    def _algorithm(self, path: str) -> str:
        return self._algorithms.get(self._repository(path), "sha1")

    def _repository(self, path: str) -> str:
        if move := self._moves.get(path):
            return move.repository
        return max((prefix for prefix in self._scan.heads if path.startswith(prefix)), key=len, default="")

    def _fetch_committed_sides(self, named: Named) -> None:
        """Copy them now: an amend and a git gc can take the user's copy away before Stop."""
        to_fetch, self._to_fetch = self._to_fetch, {}
        for prefix, wanted in to_fetch.items():
            folder = os.path.join(self._root, prefix)
            found = self._supplied_by_host(wanted, named)
            if ids := [id for id in dict.fromkeys(wanted.values()) if id not in found]:
                found |= commits.blobs(folder, ids, files.MAX_COPIED_BYTES, self._scan.deadline)
            for path, content in wanted.items():
                if content in found:
                    self._reader.take(path, content, found[content])
                if reason := self._reader.opaque.get(content):
                    if path in self.changes:
                        self.changes[path].setdefault("opaque", reason)
                    if self.state["clean"].get(path, _ABSENT)[0] == content:
                        self.state["clean"][path] = (content, reason, "")

    def _supplied_by_host(self, wanted: dict[str, str], named: Named) -> dict[str, bytes | None]:
        """What an edit replaced is usually the committed text, which spares two git processes."""
        return {
            wanted[path]: data
            for path, data in named.items()
            if isinstance(data, bytes)
            and len(data) <= files.MAX_COPIED_BYTES
            and wanted.get(path) == files.blob_id(data, self._algorithm(path))
        }
