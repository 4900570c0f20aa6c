"""Whether the plugin's hooks should stand down. The plugin asks at every event, so this stays light."""

from __future__ import annotations

import json
import os

from realitycheck.hosts import program
from realitycheck.text import decode
from realitycheck.workspace.locate import common_git_dir, project_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


def user_folder(environ: Mapping[str, str]) -> str:
    home = environ.get("USERPROFILE" if os.name == "nt" else "HOME") or os.path.expanduser("~")
    return environ.get("CLAUDE_CONFIG_DIR") or os.path.join(home, ".claude")


def main_work_tree(root: str) -> str:
    """The work tree that a linked one was made from."""
    common = common_git_dir(root) or ""
    return os.path.dirname(common) if os.path.basename(common) == ".git" else root


def settings_files(project: str, environ: Mapping[str, str]) -> list[str]:
    """What a client started in ``project`` reads, strongest first. Only local settings reach subfolders."""
    paths = [
        os.path.join(project, ".claude", "settings.local.json"),
        os.path.join(main_work_tree(project_root(project)), ".claude", "settings.local.json"),
        os.path.join(project, ".claude", "settings.json"),
        os.path.join(user_folder(environ), "settings.json"),
    ]
    return list(dict.fromkeys(map(os.path.normpath, paths)))


def init_hooks_present(project: str, environ: Mapping[str, str]) -> bool:
    """Whether the settings run the gate. A hook whose program is gone does not count."""
    for path in settings_files(project, environ):
        for handler in _stop_hooks(path):
            name = program.started_by(handler, "hook")
            if program.can_start(name, environ.get("PATH", "")) if name else program.wraps_hook(handler):
                return True
    return False


def _stop_hooks(path: str) -> list[object]:
    if not os.path.isfile(path):
        return []
    try:
        with open(path, "rb") as file:
            return program.handlers(json.loads(decode(file.read()))["hooks"]["Stop"])
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return []
