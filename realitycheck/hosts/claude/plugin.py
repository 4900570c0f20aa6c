"""What Claude Code tells a plugin, and what a plugin can tell it."""

from __future__ import annotations

import json
import os

from realitycheck.hosts import payload as fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

START, PROMPT, STOP = "SessionStart", "UserPromptSubmit", "Stop"
DATA_VARIABLE = "CLAUDE_PLUGIN_DATA"
# The terminal, Remote Control and `claude -p`. A scheduled prompt, say, was written by the model.
_USERS_ORIGINS = ("composer", "bridge", "sdk")


def project(environ: Mapping[str, str]) -> str:
    return environ.get("CLAUDE_PROJECT_DIR") or os.getcwd()


def command(sent: bytes) -> tuple[str, bool]:
    """The slash command that the hook module was handed, and whether the user typed it."""
    event = json.loads(sent)
    typed = f"/{fields.text(event, 'command')} {fields.text(event, 'args')}"
    return typed, fields.text(fields.table(event, "origin"), "kind") in _USERS_ORIGINS


def with_notice(reply: str, notice: str) -> str:
    """A hook's printed ``reply``, showing the user ``notice`` as well."""
    output = json.loads(reply or "{}")
    if notice.rpartition(": ")[2] not in (said := output.get("systemMessage", "")):
        output["systemMessage"] = f"{notice}\n{said}".strip()
    return json.dumps(output)


def add_to_agents_path(folder: str, environ: Mapping[str, str]) -> None:
    """Only a hook at the start of a session can. The folder goes last, behind what the user installed."""
    import shlex

    if os.name == "nt" and folder[1:2] == ":":  # as Git Bash spells it
        folder = f"/{folder[0].lower()}{folder[2:]}".replace("\\", "/")
    if script := environ.get("CLAUDE_ENV_FILE"):
        with open(script, "a", encoding="utf-8", newline="\n") as file:
            file.write(f'export PATH="$PATH":{shlex.quote(folder)}\n')


def shows_our_status_line(environ: Mapping[str, str]) -> bool:
    """Whether the status line that is in force is the one that init adds."""
    from realitycheck.hosts import program
    from realitycheck.hosts.claude.overlap import settings_files
    from realitycheck.text import decode

    for path in filter(os.path.isfile, settings_files(project(environ), environ)):
        try:
            with open(path, "rb") as file:
                line = json.loads(decode(file.read()))["statusLine"]
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            continue
        name = program.started_by(line, "statusline")
        return bool(name and program.can_start(name, environ.get("PATH", "")))
    return False
