"""What no hook of Codex delivers, gathered at Stop.

A command that outlasts the model's wait goes on in the background. Its hook fires only if the model
polls it after its end, so the rollout is the one record of the rest.
"""

import os
import re
from collections.abc import Iterator, Sequence

from realitycheck.hosts import Call
from realitycheck.hosts import payload as fields
from realitycheck.hosts.codex import rollout
from realitycheck.hosts.record_file import json_table
from realitycheck.ledger.events import Event, Running, Shell

_TURN_EDGES = ("task_started", "task_complete", "turn_aborted")


def uncollected_commands(call: Call, history: Sequence[Event]) -> list[Shell]:
    """The agent's commands that have ended since the last stop with no hook, oldest first."""
    edges = [event for event in history if event["kind"] in ("start", "stop")] or history[:1]
    since = edges[-1].get("at", 0) if edges else float("inf")
    known = {event.get("call_id") for event in history}
    found = []
    for ended in rollout.records(call.transcript, '"CommandExecution"'):
        item, ended_at = rollout.command_item(ended), ended.get("completed_at_ms")
        if type(ended_at) is not int or not item:
            continue
        if ended_at < since * 1000:
            break
        call_id, words = fields.identifier(item, "id"), item.get("command")
        if call_id not in known and item.get("source") != "user_shell" and words and isinstance(words, list):
            event = rollout.shell_event(str(words[-1]), ended, call.cwd)
            event["call_id"] = call_id
            if not _is_overtaken(event, history):
                found.append(event)
    return found[::-1]


def _is_overtaken(run: Shell, history: Sequence[Event]) -> bool:
    """Recorded now, it would pass for the latest word, though files have changed or it ran again."""
    return any(
        event.get("changes") or (event["kind"] == "shell" and event["command"] == run["command"])
        for event in history
        if event.get("at", 0) > run.get("started", 0)
    )


def still_running(call: Call) -> list[Running]:
    return [*_running_commands(call.transcript), *_running_subagents(call)]


def _running_commands(transcript: str) -> Iterator[Running]:
    """Codex tells the model which processes run, in a note such as "running 12 34 | exited ... 56"."""
    finished = set()
    for record in rollout.records(transcript, '"CommandExecution"', "<command_sessions>"):
        if item := rollout.command_item(record):
            finished.add(fields.text(item, "process_id"))
        elif record.get("role") == "developer":
            note = "".join(fields.text(part, "text") for part in fields.tables(record, "content"))
            if note.startswith("<command_sessions>"):
                running = re.match(r"<command_sessions>running ([\d ]{1,500})", note)
                for process in running[1].split() if running else ():
                    if process not in finished:
                        yield {"type": "shell", "description": _command_of(process, transcript)[:500]}
                return


def _command_of(process: str, transcript: str) -> str:
    """The command that started a process; with the newer models, the script that ran the command."""
    marks = f"running with session ID {process}\\n", f'\\"session_id\\":{process},'
    outputs = [record for record in rollout.records(transcript, *marks) if "output" in record]
    call_id = fields.text(outputs[-1], "call_id") if outputs else ""
    for record in rollout.records(transcript, call_id) if call_id else ():
        arguments = json_table(fields.text(record, "arguments"))
        if command := fields.text(arguments, "cmd") or fields.text(record, "input"):
            return command
    return f"process {process}"


def _running_subagents(call: Call) -> Iterator[Running]:
    """Each subagent has a later rollout beside the session's, which opens with the session's id."""
    folder, own = os.path.split(call.transcript)
    try:
        later = [os.path.join(folder, name) for name in os.listdir(folder) if name > own]
    except (OSError, ValueError):
        return
    for path in later:
        if f'"session_id":"{call.session}"' in _opening(path):
            kinds = (record.get("type") for record in rollout.records(path, *_TURN_EDGES))
            if next((kind for kind in kinds if kind in _TURN_EDGES), "task_started") == "task_started":
                yield {"type": "subagent", "description": "a subagent"}


def _opening(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return file.read(1_000).decode(errors="replace")
    except OSError:
        return ""
