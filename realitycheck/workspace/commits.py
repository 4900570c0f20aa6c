"""What changed when HEAD moved, whose doing it was, and the committed side of changed files."""

from __future__ import annotations

import os

from realitycheck.workspace import git, locate
from realitycheck.workspace.scan import GITLINK, object_id

_OWN_WORK = ("commit:", "commit (initial)", "commit (amend)", "revert", "cherry-pick", "am:")
_REFLOG = ("log", "-g", "--no-show-signature", "-200", "--format=%H %gs", "HEAD", "--")


class Move:
    def __init__(self, repository: str, old: str | None, new: str | None, arrived: bool) -> None:
        self.repository = repository
        self.old = old
        self.new = new
        self.arrived = arrived


def moves(root: str, prefix: str, old: str | None, new: str | None, deadline: float) -> dict[str, Move]:
    """The files that differ between two commits of the repository at ``prefix``, submodules included."""
    folder = os.path.join(root, prefix)
    try:
        entries = _diff(folder, old, new, deadline)
    except git.NoFingerprint:
        # The user pruned the old commit. Something changed, and that is all that can be said.
        return {prefix + ".git": Move(prefix, old, new, arrived=True)}
    own = _committed_here(folder, old, deadline) if entries else None
    found = {}
    for path, is_submodule, before, after in entries:
        if not is_submodule:
            found[prefix + path] = Move(prefix, before, after, arrived=own is not None and path not in own)
        elif locate.git_dir(os.path.join(folder, path)):
            found.update(moves(root, f"{prefix}{path}/", before, after, deadline))
    return found


def blobs(folder: str, ids: list[str], max_bytes: int, deadline: float) -> dict[str, bytes | None]:
    """Committed content by id: None for a blob that is too large, and no entry for a missing one."""
    try:
        return _blobs(folder, ids, max_bytes, deadline)
    except git.NoFingerprint:  # a partial clone lacks them, or time is up; the fingerprint holds without
        return {}


def _blobs(folder: str, ids: list[str], max_bytes: int, deadline: float) -> dict[str, bytes | None]:
    checked = git.run(folder, "cat-file", "--batch-check", stdin=_lines(ids), deadline=deadline)
    listing = checked.decode().splitlines()
    sizes = {row[0]: int(row[2]) for row in map(str.split, listing) if len(row) == 3 and row[1] == "blob"}
    found: dict[str, bytes | None] = dict.fromkeys(sizes)
    wanted, room = [], git.OUTPUT_BYTES // 4
    for id, size in sizes.items():
        if size <= min(max_bytes, room):
            wanted.append(id)
            room -= size
    output = (
        git.run(folder, "cat-file", "--batch", stdin=_lines(wanted), deadline=deadline) if wanted else b""
    )
    position = 0
    for id in wanted:
        start = output.index(b"\n", position) + 1
        found[id] = output[start : start + sizes[id]]
        position = start + sizes[id] + 1
    return found


def _lines(ids: list[str]) -> bytes:
    return "".join(f"{id}\n" for id in ids).encode()


def _diff(
    folder: str, old: str | None, new: str | None, deadline: float
) -> list[tuple[str, bool, str | None, str | None]]:
    if not (old and new):
        empty = git.run(folder, "hash-object", "-t", "tree", "--stdin", deadline=deadline).decode().strip()
        old, new = old or empty, new or empty
    output = git.run(folder, "diff-tree", "-r", "-z", "--no-renames", old, new, deadline=deadline)
    fields = os.fsdecode(output).split("\0")
    entries = []
    for header, path in zip(fields[::2], fields[1::2], strict=False):
        old_mode, new_mode, before, after, _ = header[1:].split(" ")
        entries.append((path, GITLINK in (old_mode, new_mode), object_id(before), object_id(after)))
    return entries


def _committed_here(folder: str, since: str | None, deadline: float) -> set[str] | None:
    """Paths in the commits made in this work tree since HEAD was ``since``; None without a reflog."""
    try:
        log = git.run(folder, *_REFLOG, deadline=deadline)
        entries = [line.partition(" ")[::2] for line in log.decode(errors="replace").split("\n") if line]
        paths: set[str] = set()
        for index, (commit, action) in enumerate(entries):
            if commit == since:
                break
            if action.startswith(_OWN_WORK):
                previous = entries[index + 1][0] if index + 1 < len(entries) else since
                paths.update(path for path, *_ in _diff(folder, previous, commit, deadline))
    except git.NoFingerprint:
        return None
    return paths if entries else None
