"""Finds work trees and their git directories by looking at the disk, which is quicker than asking git."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


def normal(path: str) -> str:
    """Absolute, with links resolved and forward slashes: the form of every path that we store."""
    return os.path.realpath(path).replace(os.sep, "/")


def contains(folder: str, path: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def work_trees(path: str) -> list[str]:
    """The work trees that hold ``path``, innermost first. It need not exist any more."""
    found = []
    folder = normal(path)
    while True:
        if git_dir(folder):
            found.append(folder)
        parent = os.path.dirname(folder)
        if parent == folder:
            return found
        folder = parent


def project_root(cwd: str) -> str:
    """The innermost work tree, or the folder itself outside a repository."""
    return next(iter(work_trees(cwd)), None) or normal(cwd)


def git_dir(root: str) -> str | None:
    folder = os.path.join(root, ".git")
    if os.path.isfile(folder):
        folder = os.path.join(root, _first_line(folder).removeprefix("gitdir:").strip())
    return os.path.normpath(folder) if os.path.isfile(os.path.join(folder, "HEAD")) else None


def common_git_dir(root: str) -> str | None:
    """The git directory that all of a repository's work trees share."""
    own = git_dir(root)
    return own and os.path.normpath(os.path.join(own, _first_line(os.path.join(own, "commondir"))))


def is_linked_worktree(root: str) -> bool:
    return git_dir(root) != common_git_dir(root)


def uses_sha256(root: str) -> bool:
    """For a repository with no commit, whose ids would show it."""
    try:
        with open(os.path.join(common_git_dir(root) or root, "config"), "rb") as file:
            return b"objectformat=sha256" in file.read(100_000).lower().replace(b" ", b"")
    except OSError:
        return False


def ledger_folders(places: list[str], environ: Mapping[str, str]) -> list[str]:
    """Where a session in one of ``places`` may be recorded. A new session goes in the first."""
    folders = []
    for place in places:
        common = [folder for root in work_trees(place) if (folder := common_git_dir(root))]
        folders += [os.path.join(folder, "realitycheck") for folder in common] or [state_folder(environ)]
    return list(dict.fromkeys([*folders, state_folder(environ)]))


def state_folder(environ: Mapping[str, str]) -> str:
    base = environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_STATE_HOME")
    return os.path.join(base or os.path.join(os.path.expanduser("~"), ".local", "state"), "realitycheck")


def _first_line(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.readline(4096)).strip()
    except OSError:
        return ""
