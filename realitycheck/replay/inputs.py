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
    may_be_other: bool = False  # such as the result.json beside a trajectory: skipped if it is no session


def find_inputs(paths: Sequence[str]) -> list[Input]:
    """Each file once, in an order that is the same on every machine."""
    found: dict[str, Input] = {}
    for path in paths:
        inputs = list(_files_in(path)) if os.path.isdir(path) else []
        for item in inputs or [Input(path)]:
            found.setdefault(os.path.realpath(item.path), item)
    return list(found.values())


def _files_in(folder: str) -> Iterator[Input]:
    def refuse(error: OSError) -> None:  # a folder that is passed over in silence could hide a failure
        raise error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if name not in _SIDE_FOLDERS)
        for name in sorted(names):
            path, unpacked = Path(parent, name), name.lower().removesuffix(".gz")
            if unpacked.endswith(_SUFFIXES) and not name.startswith("._") and not is_subagent_file(path):
                yield Input(str(path), unpacked.endswith(".json"))


def own_history(root: str, environ: Mapping[str, str]) -> list[Input]:
    """Claude Code's transcripts of the sessions that began in ``root``, or in a folder inside it."""
    projects = Path(environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude", "projects")
    folders = projects.glob(f"{_history_name(Path(root))[:_LONGEST_HISTORY_NAME]}*")
    ours = [folder for folder in folders if _stands_for(folder.name, Path(root))]
    files = sorted(file for folder in ours for file in folder.glob("*.jsonl"))
    if not files:
        raise BadInput(f"{projects} holds no Claude Code history of {root}. Give a transcript or a capture.")
    return [Input(str(file), may_be_other=True) for file in files]


def _history_name(folder: Path) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", str(folder))


def _stands_for(name: str, folder: Path) -> bool:
    """Only the disk can tell shop/api from the neighbouring project shop-api."""
    own = _history_name(folder)
    if name == own or (len(own) > _LONGEST_HISTORY_NAME and name.startswith(own[:_LONGEST_HISTORY_NAME])):
        return True
    return name.startswith(f"{own}-") and any(_stands_for(name, inner) for inner in folder.glob("*/"))
