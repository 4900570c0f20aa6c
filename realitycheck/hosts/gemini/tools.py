"""Gemini CLI's tool calls as events."""

from __future__ import annotations

import os

from realitycheck.hosts import payload as fields
from realitycheck.hosts.claude.tools import RECORDED_MCP_TOOLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from realitycheck.ledger.events import Event, Json, Shell

# Patterns for the names of the tools that concern us, before a call and after it.
_ACTING_TOOLS = ("run_shell_command", "write_file", "replace")
GUARDED_TOOLS = (*_ACTING_TOOLS, "mcp_.*realitycheck.*")
_MCP_TOOLS = tuple(pattern.replace("__", "_") for pattern in RECORDED_MCP_TOOLS)
RECORDED_TOOLS = (*_ACTING_TOOLS, "ask_user", "exit_plan_mode", *_MCP_TOOLS)

_BACKGROUND_OPENINGS = ("Command moved to background (PID: ", "Command is running in background. PID: ")
# The lines that can follow a command's output, last first.
_TRAILER = ("Process Group PGID", "Background PIDs", "Signal", "Exit Code")
_PLAN_CHARACTERS = 400_000


def tool_event(payload: Json, finished: bool) -> Event | None:
    name, arguments = fields.text(payload, "tool_name"), fields.table(payload, "tool_input")
    response, cwd = fields.table(payload, "tool_response"), fields.working_folder(payload)
    if name == "run_shell_command":
        event = _shell(fields.text(arguments, "command"), response)
        event["cwd"] = fields.file_path(fields.text(arguments, "dir_path") or cwd, cwd)
        if "background" in event and (transcript := fields.text(payload, "transcript_path")):
            event["output_file"] = _background_log(transcript, event["background"])
        return event
    if name.startswith("mcp_"):
        from realitycheck.hosts.mcp_calls import mcp_event

        server = fields.table(payload, "mcp_context")
        parts = fields.text(server, "server_name"), fields.text(server, "tool_name") or name
        return mcp_event(f"mcp__{parts[0]}__{parts[1]}", finished)
    if response.get("error"):
        return None
    if name in ("write_file", "replace"):
        written = fields.text(fields.table(response, "returnDisplay"), "filePath")
        path = written or fields.text(arguments, "file_path")
        return {"kind": "edit", "paths": [fields.file_path(path, cwd)] if path else []}
    if name == "ask_user":
        return _answers(arguments, fields.text(response, "llmContent"))
    if name == "exit_plan_mode":
        return _plan_answer(fields.text(response, "returnDisplay"))
    return None


def _shell(command: str, response: Json) -> Shell:
    text = fields.text(response, "llmContent")
    if text.startswith("<untrusted_context"):
        text = text.partition("\n")[2].rpartition("\n</untrusted_context>")[0]
    event: Shell = {"kind": "shell", "command": command, "output": text, "exit_code": None, "is_error": None}
    if text.startswith(_BACKGROUND_OPENINGS):
        event["background"] = text.partition("PID: ")[2][:12].partition(".")[0].removesuffix(")")
    elif text.startswith("Output: ") and not response.get("error"):  # else it was cancelled, or never ran
        _read_ending(event, text.removeprefix("Output: "), fields.text(response, "returnDisplay"))
    return event


def _read_ending(event: Shell, text: str, shown: str) -> None:
    """``shown`` is the bare output, where we have it: a command can print "Exit Code: 1" itself."""
    trailer = {}
    for label in _TRAILER:
        before, newline, line = text.rpartition("\n")
        if newline and line.startswith(f"{label}: ") and text != shown:
            trailer[label], text = line.removeprefix(f"{label}: "), before
    event["output"] = "" if text == "(empty)" else text
    code = trailer.get("Exit Code", "0")
    if "Signal" in trailer:
        event["is_error"] = True
    elif code.isdecimal() and len(code) < 12:
        event["exit_code"], event["is_error"] = int(code), code != "0"
    else:
        event["is_error"] = True


def _background_log(transcript: str, pid: str) -> str:
    """The transcript is in TMP/PROJECT/chats, and the logs are in TMP/background-processes."""
    temporary = os.path.dirname(os.path.dirname(os.path.dirname(transcript)))
    return os.path.join(temporary, "background-processes", f"background-{pid}.log")


def _answers(arguments: Json, response: str) -> Event | None:
    from realitycheck.hosts.record_file import json_table

    given = fields.table(json_table(response), "answers")
    lines = [
        f"Q: {fields.text(question, 'question')}\nA: {answer}"
        for index, question in enumerate(fields.tables(arguments, "questions"))
        if (answer := fields.text(given, str(index)))
    ]
    return {"kind": "prompt", "origin": "answer", "text": "\n".join(lines)} if lines else None


def _plan_answer(shown: str) -> Event | None:
    label, _, rest = shown.partition(": ")
    if label == "Feedback":
        return {"kind": "prompt", "origin": "plan_feedback", "text": rest}
    if label == "Plan approved" and (plan := fields.file_tail(rest, _PLAN_CHARACTERS).strip()):
        return {"kind": "prompt", "origin": "plan", "text": plan}
    return None
