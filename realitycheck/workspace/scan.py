"""One look at a work tree: each repository's HEAD, and the paths that differ from it."""

from __future__ import annotations

import os
import time

from realitycheck.workspace import git, locate
from realitycheck.workspace.git import NoFingerprint

MAX_DIRTY_FILES = 50_000
MAX_PLAIN_FOLDER_ENTRIES = 10_000
MAX_NESTED_REPOSITORIES = 64
GITLINK = "160000"
LFS_SCRATCH = "lfs"  # in the ledger's folder
_MERGE_SIGNS = ("MERGE_HEAD", "rebase-merge", "rebase-apply/rebasing")
# Never anyone's work, and large: skipped even where no .gitignore says so.
_SKIPPED_FOLDERS = frozenset(
    (
        ".git",
        "node_modules",
        ".venv",
        "venv",
        "__pycache__",
        ".pytest_cache",
        ".mypy_cache",
        ".ruff_cache",
        ".tox",
    )
)
_STATUS = (
    "status",
    "--porcelain=v2",
    "-z",
    "--branch",
    "--no-ahead-behind",
    "--no-renames",
    "--untracked-files=all",
    "--ignore-submodules=none",
)


class Scan:
    """Repositories are named by their prefix: "" for the outermost, "vendor/lib/" for one inside it."""

    def __init__(self) -> None:
        self.heads: dict[str, str | None] = {}
        self.pinned: dict[str, str] = {}  # the commit that a submodule's parent expects
        self.dirty: dict[str, str | None] = {}  # the path's blob id in HEAD, if it is there
        self.merged: set[str] = set()  # staged by a merge or a rebase that is still in progress
        self.conflicted: set[str] = set()
        self.deadline = time.monotonic() + git.SECONDS  # for git, until the comparison is done too


def scan(root: str, nested: list[str]) -> Scan:
    """``nested`` names repositories seen before, which git no longer mentions once they are clean."""
    found = Scan()
    if not locate.git_dir(root):
        _walk(root, found)
        return found
    try:
        _status(root, "", found)
    except git.GitMissing:
        if nested:  # git took the last fingerprint, and next to that every file would look new
            raise
        _walk(root, found)
        return found
    for prefix in nested:
        _nested(root, prefix, found)
    return found


def why_unreported(folder: str, path: str, deadline: float) -> str:
    """Why git says nothing of an edited file: "ignored", "assumed" to be unchanged, or "" as it is clean."""
    listing = git.run(folder, "ls-files", "-v", "-z", "--", f":(literal,icase){path}", deadline=deadline)
    return "ignored" if not listing else "" if listing.startswith(b"H") else "assumed"


def object_id(text: str) -> str | None:
    return text if text.strip("0") else None


def _status(root: str, prefix: str, found: Scan) -> None:
    folder = os.path.join(root, prefix)
    # To compare a touched file, git runs the LFS filter, which would store a copy among the user's objects.
    scratch = os.path.join(locate.common_git_dir(root) or root, "realitycheck", LFS_SCRATCH)
    output = git.run(folder, "-c", f"lfs.storage={scratch}", *_STATUS, deadline=found.deadline)
    records = os.fsdecode(output).split("\0")
    own = locate.git_dir(folder) or folder
    merging = any(os.path.exists(os.path.join(own, sign)) for sign in _MERGE_SIGNS)
    found.heads[prefix] = None
    for record in records:
        if record.startswith("# branch.oid ") and "(" not in record:
            found.heads[prefix] = record.rpartition(" ")[2]
        elif record.startswith("? ") and _SKIPPED_FOLDERS.isdisjoint(record[2:].split("/")[:-1]):
            if record.endswith("/"):
                _nested(root, prefix + record[2:], found)
            else:
                found.dirty.setdefault(prefix + record[2:], None)
        elif record.startswith(("1 ", "u ")):
            fields = record.split(" ", 8 if record[0] == "1" else 10)
            path, in_head = prefix + fields[-1], object_id(fields[6 if record[0] == "1" else 8])
            if fields[2].startswith("S"):
                if in_head:
                    found.pinned[path + "/"] = in_head
                _nested(root, path + "/", found)
            else:
                found.dirty[path] = in_head
                if merging and record[0] == "u":
                    found.conflicted.add(path)
                elif merging and fields[1].endswith("."):
                    found.merged.add(path)
    if len(found.dirty) > MAX_DIRTY_FILES:
        raise NoFingerprint(
            f"{root} has over {MAX_DIRTY_FILES:,} changed or untracked files. Commit or ignore them."
        )


def _nested(root: str, prefix: str, found: Scan) -> None:
    folder = os.path.join(root, prefix)
    if prefix in found.heads or not locate.git_dir(folder) or locate.is_linked_worktree(folder):
        return  # a linked worktree is a project of its own, with its own fingerprint
    if len(found.heads) > MAX_NESTED_REPOSITORIES:
        raise NoFingerprint(
            f"{root} holds over {MAX_NESTED_REPOSITORIES} other repositories. Add them to .gitignore."
        )
    _status(root, prefix, found)


def _walk(root: str, found: Scan) -> None:
    """Without git every file counts as dirty."""
    ours = locate.normal(locate.state_folder(os.environ))
    pending, seen = [""], 0
    while pending:
        prefix = pending.pop()
        try:
            entries = os.scandir(os.path.join(root, prefix))
        except OSError as error:
            if not prefix:
                raise NoFingerprint(f"{root} cannot be read: {error.strerror}.") from None
            continue
        with entries:
            for entry in entries:
                seen += 1
                if seen > MAX_PLAIN_FOLDER_ENTRIES:
                    raise NoFingerprint(
                        f"{root} holds over {MAX_PLAIN_FOLDER_ENTRIES:,} files and git does not track it. "
                        "Start the agent in the project's own folder, or run git init there."
                    )
                path = prefix + entry.name
                if not entry.is_dir(follow_symlinks=False):
                    found.dirty[path] = None
                elif entry.name not in _SKIPPED_FOLDERS and f"{root}/{path}" != ours:
                    pending.append(path + "/")
