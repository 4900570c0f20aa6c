"""Compares a scan with the one before it, by content.

Events store only the resulting changes, so nothing later depends on the user's commits surviving.
A commit changes nothing here, and an undone edit gets its old id back.
"""

from __future__ import annotations

import os
import time

from realitycheck.workspace import commits, files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from realitycheck.ledger.events import Change
    from realitycheck.workspace.scan import Scan

    # A content id, why it has no text (or ""), and the stat signature that it was read under.
    Entry = tuple[str | None, str, str]

    class State(TypedDict):
        heads: dict[str, str | None]
        dirty: dict[str, Entry]
        # What a path that we have seen holds when git calls it clean. With autocrlf or LFS
        # that is not what HEAD holds.
        clean: dict[str, Entry]


_SETTLED_SECONDS = 2  # a file written this recently could change again within the same timestamp
_ABSENT: Entry = (None, "", "")


class Comparison:
    """``changes`` since ``before``, the ``texts`` of their sides, and the ``state`` for next time."""

    def __init__(self, root: str, before: State | None, scan: Scan) -> None:
        self._root = root
        self._scan = scan
        self._before: State = before or {"heads": scan.heads, "dirty": {}, "clean": {}}
        sha256 = len(scan.heads.get("") or "") == 64
        self._reader = files.Reader(root, "sha256" if sha256 else "sha1")
        self._moves = self._find_moves()
        self._to_fetch: dict[str, dict[str, str]] = {}
        self.state: State = {"heads": scan.heads, "dirty": {}, "clean": dict(self._before["clean"])}
        self.changes: dict[str, Change] = {}
        self.texts = self._reader.texts
        for path in {**self._before["dirty"], **scan.dirty, **self._moves}:
            self._compare(path)
        self._fetch_committed_sides()

    def _find_moves(self) -> dict[str, commits.Move]:
        old_heads, heads = self._before["heads"], self._scan.heads
        found: dict[str, commits.Move] = {}
        for prefix, head in heads.items():
            old = old_heads.get(prefix, self._scan.pinned.get(prefix))
            if old != head:
                found.update(commits.moves(self._root, prefix, old, head))
        for prefix in old_heads.keys() - heads.keys():
            found[prefix + ".git"] = commits.Move(prefix, old_heads[prefix], None, arrived=True)
        return found

    def _compare(self, path: str) -> None:
        move = self._moves.get(path)
        is_dirty, was_dirty = path in self._scan.dirty, path in self._before["dirty"]
        seen = self._before["dirty"].get(path) or self._before["clean"].get(path)
        old = seen or (move.old if move else self._scan.dirty[path], "", "")
        arrived = path in self._scan.merged or bool(move and move.arrived and not is_dirty)

        if move and arrived and not seen and not is_dirty:
            new = (move.new, "", "")  # a branch switch can bring thousands: do not read them
        elif not is_dirty and not move and (known := self._before["clean"].get(path)) and known[0]:
            new = known if self._exists(path) else _ABSENT
        else:
            new = self._read(path, seen)
            if not is_dirty:
                self.state["clean"][path] = new
        if is_dirty:
            self.state["dirty"][path] = new
            if move:
                self.state["clean"].pop(path, None)
            elif not was_dirty and old[0]:
                self.state["clean"][path] = old

        if old[0] != new[0]:
            change: Change = {"old": old[0], "new": new[0]}
            self.changes[path] = change
            if arrived:
                change["arrived"] = True
            else:
                change["at"] = files.changed_at(os.path.join(self._root, path))
            if old[1] or new[1]:
                change["opaque"] = new[1] or old[1]
        if old[0] and not seen and (is_dirty or not arrived):
            self._to_fetch.setdefault(self._repository(path), {})[path] = old[0]

    def _exists(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self._root, path))

    def _read(self, path: str, seen: Entry | None) -> Entry:
        found = files.status(os.path.join(self._root, path))
        if found is None:
            return _ABSENT
        signature = files.signature(found)
        if seen and seen[2] == signature:
            return seen
        content = self._reader.identify(path, found)
        settled = content.startswith(files.BY_STAT) or time.time() - found.st_ctime > _SETTLED_SECONDS
        return content, self._reader.opaque.get(content, ""), signature if settled else ""

    def _repository(self, path: str) -> str:
        if move := self._moves.get(path):
            return move.repository
        return max((prefix for prefix in self._scan.heads if path.startswith(prefix)), key=len, default="")

    def _fetch_committed_sides(self) -> None:
        """Copy them now: an amend and a git gc can take the user's copy away before Stop."""
        for prefix, wanted in self._to_fetch.items():
            folder = os.path.join(self._root, prefix)
            found = commits.blobs(folder, list(set(wanted.values())), files.MAX_COPIED_BYTES)
            for path, content in wanted.items():
                if content in found:
                    self._reader.take(path, content, found[content])
                if reason := self._reader.opaque.get(content):
                    if path in self.changes:
                        self.changes[path].setdefault("opaque", reason)
                    if self.state["clean"].get(path, _ABSENT)[0] == content:
                        self.state["clean"][path] = (content, reason, "")
