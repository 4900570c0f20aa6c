"""What one shell process knows while its commands are walked."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from realitycheck.evidence.shell.model import ANYTHING, NEVER, NOWHERE, SHOWN, Facts, Redirect, Status

if TYPE_CHECKING:
    from tree_sitter import Node


@lru_cache(maxsize=1024)
def join(directory: str, path: str) -> str:
    """Where ``path`` leads from ``directory``. A home, drive or unknown variable starts afresh."""
    path = path.replace("\\", "/")
    if path.startswith(("~", "$", "`")) or path[1:3] == ":/":
        return posixpath.normpath(path)
    return posixpath.normpath(posixpath.join(directory, path))


class Streams:
    """Where a command's input and output go."""

    def __init__(self) -> None:
        self.stdout = self.stderr = SHOWN
        self.stdin: str | None = None
        self.writes: tuple[Redirect, ...] = ()

    def copy(self) -> Streams:
        other = Streams()
        other.stdout, other.stderr, other.stdin, other.writes = (
            self.stdout,
            self.stderr,
            self.stdin,
            self.writes,
        )
        return other

    def redirect(self, descriptor: str, operator: str, target: str) -> None:
        if (operator == ">&" and target in ("1", "2")) or target in ("/dev/stdout", "/dev/stderr"):
            target = self.stdout if target in ("1", "/dev/stdout") else self.stderr
        elif operator == ">&-" or target.isdigit() or target.lower() in ("nul", "$null", NOWHERE):
            target = NOWHERE
        elif target.startswith((">(", "/dev/")):
            target = SHOWN
        else:
            self.writes += (Redirect(target, append=operator.endswith(">>")),)
            if operator == ">&":
                operator = "&>"
        if descriptor in ("", "1"):
            self.stdout = target
        if descriptor == "2" or operator.startswith("&"):
            self.stderr = target


class Shell:
    def __init__(self) -> None:
        self.directory = "."
        self.visited: list[str] = []
        self.variables: dict[str, str] = {"PWD": "."}
        self.statuses: dict[str, Status] = {}  # "?", "PIPESTATUS[0]", and variables set from them
        self.functions: dict[str, Node] = {}
        self.heredocs: list[str] = []
        self.streams = Streams()
        self.errexit = self.pipefail = False
        self.tested = False  # inside a condition, where errexit has no effect
        self.background = False
        self.remote_text = ""  # the command that started this shell in a container or on another host
        self.exits = NEVER  # the ways in which it has already ended
        self.returns = NEVER
        self.jumps = NEVER  # "break" and "continue"

    def fork(self) -> Shell:
        child = object.__new__(Shell)  # copy.copy takes several times as long
        child.__dict__ = self.__dict__.copy()
        child.variables, child.statuses = dict(self.variables), dict(self.statuses)
        child.functions, child.visited = dict(self.functions), list(self.visited)
        child.streams = self.streams.copy()
        child.exits = child.returns = child.jumps = NEVER
        return child

    def change_directory(self, program: str, arguments: Sequence[str]) -> None:
        paths = [word for word in arguments if word not in ("-P", "-L", "--", "/d")]
        if program == "popd" or paths == ["-"]:
            self.directory = self.visited.pop() if self.visited else self.directory
            return
        target = join(self.directory, paths[0] if paths else "~")
        self.visited.append(self.directory)
        # An absolute path in a container says nothing about a place in the project.
        if not (self.remote_text and target.startswith("/")):
            self.directory = target

    def set_options(self, arguments: Sequence[str]) -> None:
        for index, word in enumerate(arguments):
            if word == "--":
                break
            if word.startswith(("-", "+")) and not word.startswith("--"):
                named = arguments[index + 1 : index + 2] if word.endswith("o") else ()
                if "e" in word or "errexit" in named:
                    self.errexit = word[0] == "-"
                if "pipefail" in named:
                    self.pipefail = word[0] == "-"

    def set_pipe_statuses(self, parts: Sequence[Status]) -> None:
        self.statuses = {name: status for name, status in self.statuses.items() if "[" not in name}
        for position, part in enumerate(parts):
            self.statuses[f"PIPESTATUS[{position}]"] = self.statuses[f"pipestatus[{position + 1}]"] = part

    def keep_where_skipped(self, before: dict[str, Status], skipped: Facts) -> None:
        """On the path that skipped a command, saved statuses still hold what they held ``before``."""
        for name, status in self.statuses.items() if skipped is not None else ():
            if status is not before.get(name):
                self.statuses[name] = status.merge(before.get(name, ANYTHING).given(skipped))

    def status_in(self, word: str) -> Status | None:
        """The exit status that an expansion in ``word`` stands for."""
        if "$" in word:
            for name, status in self.statuses.items():
                if f"${name}" in word or f"${{{name}}}" in word:
                    return status
        return None
