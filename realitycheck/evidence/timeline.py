"""Every file's versions through the session, and which of them are the agent's work.

A position is an event index: the content "at" it is what the events before it left.
"""

import hashlib
import posixpath
from bisect import bisect_left
from typing import NamedTuple

from realitycheck.evidence.paths import is_artifact
from realitycheck.evidence.shell import steps
from realitycheck.ledger.events import Change, Event

# A command's start is worked back from when its hook ran, and a busy machine starts hooks late.
_HOOK_DELAY_SECONDS = 3.0
_CLOCK_TICK_SECONDS = 0.05
_READERS = frozenset(
    ("cat", "cd", "diff", "echo", "grep", "head", "ls", "printf", "pwd", "rg", "sleep", "tail", "true", "wc")
)
_READING_VERBS = {
    "git": frozenset(("status", "diff", "log", "show", "branch", "add")),
    "realitycheck": frozenset(("evidence", "status", "sessions", "plan", "task", "assume")),
}
_TOOL_EVENTS = ("shell", "edit", "background_end", "unseen")
_HOOK_EVENTS = (*_TOOL_EVENTS, "start", "prompt", "stop")


class Version:
    def __init__(self, index: int, root: str, file: str, change: Change) -> None:
        self.index = index  # of the event that saw it
        self.root = root
        self.file = file  # absolute
        self.old, self.new = change["old"], change["new"]
        self.at = change.get("at")
        self.opaque = change.get("opaque", "")
        self.owner: int | None = None  # the index of the agent's tool event that explains it


class FileEdit(NamedTuple):
    """The net effect of an unbroken run of the agent's changes to one file."""

    file: str
    old: str | None
    new: str | None
    opaque: str


class Timeline:
    def __init__(self) -> None:
        self.versions: dict[str, list[Version]] = {}
        self.digest = 0  # equal for equal content
        self.last_hook = -1  # the index of the newest event that a hook delivered
        self._log: list[Version] = []
        self._unexplained: list[tuple[float, Version]] = []

    def add(self, index: int, event: Event, started: float | None) -> None:
        """``started`` is when the tool call behind the event began, if that is known."""
        root = event.get("root", "")
        for path, change in event.get("changes", {}).items():
            file = absolute(root, path)
            version = Version(index, root, file, change)
            self.versions.setdefault(file, []).append(version)
            self._log.append(version)
            if not is_artifact(path):
                self.digest ^= _hash(path, version.old) ^ _hash(path, version.new)
            if not change.get("arrived"):
                self._unexplained.append((event.get("at", 0.0), version))
        if self._unexplained and event["kind"] in _TOOL_EVENTS:
            self._explain(index, event, started)
        if event["kind"] in _HOOK_EVENTS:
            self.last_hook = index

    def credit_unhooked(self) -> None:
        """Take what changed since the last hook for the agent's work, where no hook is there to say so."""
        while self._unexplained and self._unexplained[-1][1].index > self.last_hook:
            version = self._unexplained.pop()[1]
            version.owner = version.index

    def _explain(self, index: int, event: Event, started: float | None) -> None:
        """Give the call what it named or what changed while it ran, even if another hook saw it first."""
        named = event["paths"] if event["kind"] == "edit" else []
        passed_over = []
        while self._unexplained:
            seen, version = self._unexplained[-1]
            is_own = version.index == index or self._was_forestalled(version, seen, event, started)
            if not is_own and (started is None or seen < started - (_HOOK_DELAY_SECONDS if named else 0)):
                break
            self._unexplained.pop()
            if version.at is None:
                explained = is_own
            elif named:
                explained = version.file in named and (is_own or self.versions[version.file][-1] is version)
            else:
                slack = _HOOK_DELAY_SECONDS if is_own else _CLOCK_TICK_SECONDS
                explained = (started is None or version.at >= started - slack) and not _only_reads(event)
            if explained:
                version.owner = index
            else:
                passed_over.append((seen, version))
        self._unexplained += reversed(passed_over)

    def _was_forestalled(self, version: Version, seen: float, event: Event, started: float | None) -> bool:
        """In `edit; realitycheck task done`, our own command sees the call's changes before its hook does."""
        if event["kind"] != "shell" or version.index <= self.last_hook:
            return False
        if started is None:
            return "realitycheck" in event["command"] and not _only_reads(event)
        return seen >= started - _HOOK_DELAY_SECONDS and not _only_reads(event)

    def since(self, position: int) -> list[Version]:
        return self._log[bisect_left(self._log, position, key=lambda version: version.index) :]

    def content_at(self, file: str, position: int) -> str | None:
        versions = self.versions[file]
        before = bisect_left(versions, position, key=lambda version: version.index)
        return versions[before - 1].new if before else versions[0].old

    def differs_from(self, position: int, file: str) -> bool:
        return self.content_at(file, position) != self.versions[file][-1].new

    def changed_since(self, position: int) -> list[Version]:
        """The newest version of each file whose content is not what it was, whoever changed it."""
        return [
            versions[-1]
            for file, versions in self.versions.items()
            if versions[-1].index >= position and self.differs_from(position, file)
        ]

    def edits_since(self, position: int) -> list[FileEdit]:
        """The agent's net changes. Someone else's change in between splits a file's edit in two."""
        edits: dict[str, list[FileEdit]] = {}
        for version in self.since(position):
            if version.owner is None or not self.differs_from(position, version.file):
                continue
            runs = edits.setdefault(version.file, [])
            edit = FileEdit(version.file, version.old, version.new, version.opaque)
            if runs and runs[-1].new == version.old:
                earlier = runs.pop()
                edit = edit._replace(old=earlier.old, opaque=edit.opaque or earlier.opaque)
            runs.append(edit)
        return [edit for file in sorted(edits) for edit in edits[file] if edit.old != edit.new]


def absolute(folder: str, path: str) -> str:
    """Stored paths have forward slashes on every system, and may start with a drive."""
    return posixpath.normpath(path if path[1:3] == ":/" else posixpath.join(folder, path))


def relative(folder: str, path: str) -> str | None:
    """``path`` from ``folder``: "" for the folder itself, and None outside it."""
    prefix = folder.rstrip("/") + "/"
    if path.startswith(prefix):
        return path[len(prefix) :]
    return "" if path == folder else None


def _hash(path: str, content: str | None) -> int:
    return int.from_bytes(hashlib.blake2b(ascii((path, content)).encode(), digest_size=12).digest())


def _only_reads(event: Event) -> bool:
    """Surely writes nothing. Far narrower than ``is_inert``, which takes in mv, tar and all of git."""
    if event["kind"] != "shell":
        return False
    parsed = steps(event["command"])
    return bool(parsed) and all(
        not step.writes
        and step.argv
        and (
            step.argv[0] in _READERS or set(step.argv[1:2]).intersection(_READING_VERBS.get(step.argv[0], ()))
        )
        for step in parsed
    )
