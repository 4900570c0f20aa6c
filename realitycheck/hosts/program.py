"""How a host's settings name this program: writing such a command, and knowing one again."""

from __future__ import annotations

import os
import shlex
import sys

NAME = "realitycheck"
# -P keeps a folder named realitycheck in the user's project from being imported in our place.
_AS_MODULE = ["-P", "-m", NAME]


def _is_script(path: str) -> bool:
    return path.replace("\\", "/").rpartition("/")[2].lower() in (NAME, f"{NAME}.exe")


def absolute() -> list[str]:
    """The words that start this very installation. Links are kept, as they outlive an upgrade."""
    suffix = ".exe" if os.name == "nt" else ""
    beside_python = os.path.join(os.path.dirname(sys.executable), NAME + suffix)
    for path in (sys.argv[0].removesuffix(suffix) + suffix, beside_python):
        if _is_script(path) and os.path.isfile(path):
            return [os.path.abspath(path).replace(os.sep, "/")]
    return [sys.executable.replace(os.sep, "/"), *_AS_MODULE]


def is_plain(words: list[str]) -> bool:
    """Whether sh, PowerShell and cmd all read ``words`` as they stand."""
    return all(character.isalnum() or character in "/:._-~" for word in words for character in word)


def command_line(words: list[str], windows_prefix: str = "") -> str:
    """``words`` for the host's shell. On Windows a quoted program needs ``windows_prefix`` to be run."""
    if sys.platform != "win32":
        return shlex.join(words)
    quoted = " ".join(word if is_plain([word]) else f'"{word}"' for word in words)
    return quoted if is_plain(words) else windows_prefix + quoted


def _words(entry: object) -> list[str]:
    if not isinstance(entry, dict) or not isinstance(command := entry.get("command"), str):
        return []
    if isinstance(arguments := entry.get("args"), list):
        return [command, *map(str, arguments)]
    if NAME not in command.lower() or len(command) > 10_000:
        return []
    lexer = shlex.shlex(
        command.removeprefix("& ").removeprefix("cmd /c call ").removesuffix("; exit 0"), posix=True
    )
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    try:
        return list(lexer)
    except ValueError:
        return []


def started_by(entry: object, verb: str) -> str | None:
    """The program, if a hook, server or status line runs our ``verb`` and nothing else."""
    words = _words(entry)
    if words[1:4] == _AS_MODULE:
        rest = words[4:]
    elif words and _is_script(words[0]):
        rest = words[1:] or ["hook"]
    else:
        return None
    return words[0] if rest == [verb] or (rest[:2] == [verb, "--host"] and len(rest) == 3) else None


def wraps_hook(entry: object) -> bool:
    """Whether this is the user's own way to run our hook, such as ``uv run realitycheck hook``."""
    words = _words(entry)
    runs = any(_is_script(words[index - 1]) for index in range(1, len(words)) if words[index] == "hook")
    return runs and words[0] not in ("echo", "printf") and not started_by(entry, "hook")


def can_start(program: str, search_path: str) -> bool:
    program = os.path.expandvars(os.path.expanduser(program))
    folders = [""] if os.path.dirname(program) else search_path.split(os.pathsep)
    endings = ("", ".exe") if os.name == "nt" else ("",)
    paths = (os.path.join(folder, program + ending) for folder in folders for ending in endings)
    return any(os.path.isfile(path) and os.access(path, os.X_OK) for path in paths)


def handlers(groups: object) -> list[object]:
    """The hooks under one event, in the shape that all three hosts share."""
    found = (
        [group.get("hooks") for group in groups if isinstance(group, dict)]
        if isinstance(groups, list)
        else []
    )
    return [handler for hooks in found if isinstance(hooks, list) for handler in hooks]
