"""The state of git, the work tree and the ledger, for ``doctor``."""

import os
import shutil
import sqlite3

from realitycheck.errors import Problem
from realitycheck.ledger import database, repair, store
from realitycheck.live import log
from realitycheck.workspace import locate
from realitycheck.workspace.scan import scan


def ledger_problems(cwd: str) -> list[str]:
    problems = []
    root = locate.project_root(cwd)
    if locate.git_dir(root) and not shutil.which("git"):
        problems.append("git is not on the PATH, so every file is read on each event. Install git.")
    try:
        scan(root, [])
    except Problem as problem:
        problems.append(str(problem))
    folder = _folder(cwd)
    try:
        problems += _ledger_file_problems(folder)
    except Problem as problem:
        problems.append(str(problem))
    except (OSError, sqlite3.Error) as error:
        problems.append(
            f"the ledger in {folder} cannot be written ({error}). Check its permissions and the free space."
        )
    return problems


def describe(cwd: str) -> list[str]:
    root, folder = locate.project_root(cwd), _folder(cwd)
    lines = [f"work tree: {root}" + ("" if locate.git_dir(root) else " (not a git repository)")]
    path = os.path.join(folder, database.FILE_NAME)
    size = f"{os.path.getsize(path) / 1e6:.1f} MB" if store.exists(folder) else "nothing recorded yet"
    lines += [f"ledger: {path} ({size})", f"debug log: {os.path.join(folder, log.FILE_NAME)}"]
    kept = repair.kept_copies(folder)
    return lines + [
        f"a corrupt ledger is kept as {file}; delete it when you have no use for it" for file in kept
    ]


def _folder(cwd: str) -> str:
    return locate.ledger_folders([cwd], os.environ)[0]


def _ledger_file_problems(folder: str) -> list[str]:
    if not store.exists(folder):
        while not os.path.exists(folder):
            folder = os.path.dirname(folder)
        return [] if os.access(folder, os.W_OK) else [f"{folder} is read-only, so nothing can be recorded."]
    if damage := repair.damage(folder):
        return [
            f"the ledger in {folder} is corrupt ({damage}). Move {database.FILE_NAME} away to start a new "
            "one; a hook that meets the damage does that by itself."
        ]
    ledger = store.Ledger(folder)
    try:
        ledger.save_memo("", "doctor", True)
    finally:
        ledger.close()
    return []
