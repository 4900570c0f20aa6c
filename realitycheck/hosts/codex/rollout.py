"""What only Codex's transcript, the rollout, knows about a command: its exit code, folder and start."""

from __future__ import annotations

import os
import time

from realitycheck.hosts import payload as fields
from realitycheck.hosts.record_file import newest_first

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from realitycheck.ledger.events import Json, Shell

# The rollout is written by another thread, which the hook can overtake.
_WAITS_SECONDS = (0, 0.02, 0.08)


def records(transcript: str, *marks: str) -> Iterator[Json]:
    """The records that hold one of ``marks``, newest first."""
    return (fields.table(line, "payload") for line in newest_first(transcript, *marks))


def completion(transcript: str, call_id: str) -> Json:
    """The record of a command's end; empty if there is none."""
    for wait in _WAITS_SECONDS if call_id and os.path.isfile(transcript) else ():
        time.sleep(wait)
        for ended in records(transcript, call_id):
            if command_item(ended).get("id") == call_id:
                return ended
    return {}


def command_item(ended: Json) -> Json:
    item = fields.table(ended, "item")
    return item if ended.get("type") == "item_completed" and item.get("type") == "CommandExecution" else {}


def shell_event(command: str, ended: Json, cwd: str, last_output: str = "") -> Shell:
    """``last_output`` is what the hook was given: for a command that was polled, only the last part."""
    item = command_item(ended)
    code = item.get("exit_code")
    if type(code) is not int or code < 0:  # -1: Codex ended the process, or never started it
        code = None
    event: Shell = {
        "kind": "shell",
        "command": command,
        "output": fields.text(item, "aggregated_output") or last_output,
        "exit_code": code,
        "is_error": None if code is None else code != 0,
        "cwd": fields.file_path(_local_path(fields.text(item, "cwd")) or cwd, cwd),
    }
    started = ended.get("started_at_ms")
    if type(started) is int and 0 < started < 10**14:
        event["started"] = started / 1000
    return event


def _local_path(location: str) -> str:
    if not location.startswith("file://"):
        return location
    path = location.removeprefix("file://")
    if "%" in path:
        from urllib.parse import unquote

        path = unquote(path)
    if not path.startswith("/"):
        return f"//{path}"  # a network share
    return path[1:] if os.name == "nt" and path[2:3] == ":" else path
