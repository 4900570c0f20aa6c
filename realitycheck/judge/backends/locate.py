"""Finding a program to judge with, but never in the project, where the agent could have put one."""

import os
import re
from collections.abc import Iterable, Mapping

from realitycheck.judge.backends.failures import failure
from realitycheck.text import decode

WINDOWS = os.name == "nt"

# A hook's PATH is often shorter than that of the user's shell.
_INSTALL_FOLDERS_AT_HOME = (
    ".local/bin",
    ".claude/local",
    ".npm-global/bin",
    ".bun/bin",
    ".volta/bin",
    "AppData/Roaming/npm",
)
_INSTALL_FOLDERS = () if WINDOWS else ("/opt/homebrew/bin", "/usr/local/bin")


def home(environ: Mapping[str, str]) -> str:
    return environ.get("USERPROFILE" if WINDOWS else "HOME") or os.path.expanduser("~")


def project_folder(environ: Mapping[str, str]) -> str:
    """Where the agent's session began; outside one, where we were started."""
    named = environ.get("GEMINI_PROJECT_DIR") or environ.get("CLAUDE_PROJECT_DIR", "")
    return named if os.path.isdir(named) else os.getcwd()


def search_path(environ: Mapping[str, str]) -> list[str]:
    """PATH without its relative folders and those inside the project."""
    return _outside_project(environ.get("PATH", os.defpath).split(os.pathsep), environ)


def find_program(name: str, environ: Mapping[str, str], also: Iterable[str] = ()) -> str | None:
    """``name`` if it is a full path; else the first on PATH, in ``also`` or in a usual install folder."""
    if name.startswith(("~/", "~\\")):
        name = os.path.join(home(environ), name[2:])
    if os.path.dirname(name):
        return next(iter(_programs([name])), None) if os.path.isabs(name) else None
    usual = [*(os.path.join(home(environ), folder) for folder in _INSTALL_FOLDERS_AT_HOME), *_INSTALL_FOLDERS]
    candidates = [
        *(os.path.join(folder, name) for folder in search_path(environ)),
        *also,
        *(os.path.join(folder, name) for folder in usual),
    ]
    return next(iter(_outside_project(_programs(candidates), environ)), None)


def without_batch_file(argv: list[str], environ: Mapping[str, str]) -> list[str]:
    """``argv`` with an npm ``.cmd`` shim replaced by what it starts.

    Windows passes a batch file's arguments through cmd.exe, where no quoting is safe for JSON.
    """
    program, *arguments = argv
    if not program.lower().endswith((".cmd", ".bat")):
        return argv
    folder = os.path.dirname(program)
    with open(program, "rb") as file:
        shim = re.search(r'"%~?dp0%?\\([^"\r\n]{1,500})"[ \t]{1,9}%\*', decode(file.read(8192)))
    if shim and os.path.isfile(target := os.path.join(folder, *shim[1].split("\\"))):
        if target.lower().endswith(".exe"):
            return [target, *arguments]
        node = find_program(os.path.join(folder, "node"), environ) or find_program("node", environ)
        if node and target.lower().endswith((".js", ".mjs", ".cjs")):
            return [node, target, *arguments]
    if any(re.search(r'["%!^&|<>\r\n]', argument) for argument in arguments):
        raise failure(
            f"{program} is a batch file, which would garble the judge's arguments",
            "Name the program that it starts in judge.executable or judge.command.",
        )
    return argv


def _programs(paths: Iterable[str]) -> list[str]:
    if WINDOWS:  # beside each shim npm leaves a shell script with no extension, which cannot be run
        endings = (".exe", ".com", ".cmd", ".bat")
        paths = [p + e for p in paths for e in (("",) if p.lower().endswith(endings) else endings)]
    return [path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)]


def _outside_project(paths: Iterable[str], environ: Mapping[str, str]) -> list[str]:
    user = _spellings(home(environ))
    starts = {os.getcwd(), project_folder(environ)}
    roots = {root for start in starts for path in (start, _work_tree(start)) for root in _spellings(path)}
    # A session begun in the home directory, or above it, does not make all that is installed suspect.
    project = tuple(root for root in roots if not any(folder.startswith(root) for folder in user))
    return [
        path
        for path in paths
        if os.path.isabs(path) and not any(spelling.startswith(project) for spelling in _spellings(path))
    ]


def _spellings(path: str) -> set[str]:
    """As written and with links followed, each ending in a separator so that prefixes compare."""
    return {os.path.join(os.path.normcase(form(path)), "") for form in (os.path.abspath, os.path.realpath)}


def _work_tree(start: str) -> str:
    folder = os.path.abspath(start)
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, below = os.path.split(folder)
        if not below:
            return start
    return folder
