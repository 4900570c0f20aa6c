"""Which files a replay reads."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from realitycheck.errors import BadInput
from realitycheck.replay.readers import is_subagent_file

_SUFFIXES = (".jsonl", ".json", ".ndjson")
_SIDE_FOLDERS = (".git", "node_modules", "tool-results")
_LONGEST_HISTORY_NAME = 200  # Claude Code cuts a longer folder name here, and appends a hash


class Input(NamedTuple):
    path: str
    named: bool  # by the user, rather than found in a folder


def find_inputs(paths: Sequence[str]) -> list[Input]:
    """Each file once, in an order that is the same on every machine."""
    found: dict[str, Input] = {}
    for path in paths:
        inputs = [Input(file, False) for file in _files_in(path)] if os.path.isdir(path) else []
        for item in inputs or [Input(path, True)]:
            found.setdefault(os.path.realpath(item.path), item)
    return list(found.values())


def own_history(folders: Sequence[str], environ: Mapping[str, str]) -> list[Input]:
    """Claude Code's transcripts of the sessions that began in one of ``folders``."""
    projects = Path(environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude", "projects")
    files: set[Path] = set()
    for folder in folders:
        name = re.sub(r"[^A-Za-z0-9]", "-", folder)
        pattern = name if len(name) <= _LONGEST_HISTORY_NAME else f"{name[:_LONGEST_HISTORY_NAME]}*"
        files.update(projects.glob(f"{pattern}/*.jsonl"))
    if not files:
        raise BadInput(
            f"{projects} holds no Claude Code history of {folders[0]}. Give the path of a transcript or capture."
        )
    return [Input(str(file), False) for file in sorted(files)]


def _files_in(folder: str) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name not in _SIDE_FOLDERS)
        for name in sorted(names):
            path = Path(parent, name)
            if name.lower().removesuffix(".gz").endswith(_SUFFIXES) and not is_subagent_file(path):
                yield str(path)
