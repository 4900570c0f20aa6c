"""Codex's tool calls as events."""

from __future__ import annotations

from realitycheck.hosts import payload as fields
from realitycheck.hosts.claude.tools import RECORDED_MCP_TOOLS
from realitycheck.hosts.codex import rollout
from realitycheck.hosts.record_file import json_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from realitycheck.ledger.events import Event, Json

# Patterns for the names of the tools that concern us, before a call and after it.
GUARDED_TOOLS = ("Bash", "apply_patch", "mcp__.*realitycheck.*")
RECORDED_TOOLS = ("Bash", "apply_patch", "request_user_input", *RECORDED_MCP_TOOLS)

_PATH_HEADERS = ("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:")


def tool_event(payload: Json, finished: bool) -> Event | None:
    name, arguments = fields.text(payload, "tool_name"), fields.table(payload, "tool_input")
    command, response = fields.text(arguments, "command"), fields.text(payload, "tool_response")
    cwd = fields.working_folder(payload)
    if name == "Bash":
        transcript = fields.text(payload, "transcript_path") if finished else ""
        ended = rollout.completion(transcript, fields.identifier(payload, "tool_use_id"))
        return rollout.shell_event(command, ended, cwd, response)
    if name == "apply_patch":
        return {"kind": "edit", "paths": [fields.file_path(path, cwd) for path in _patched_paths(command)]}
    if name == "request_user_input":
        return _answers(arguments, json_table(response))
    if name.startswith("mcp__"):
        from realitycheck.hosts.mcp_calls import mcp_event

        return mcp_event(name, finished)
    return None


def _patched_paths(patch: str) -> list[str]:
    lines = patch.split("\n")
    paths = (line.partition(":")[2].strip() for line in lines if line.startswith(_PATH_HEADERS))
    return list(dict.fromkeys(filter(None, paths)))


def _answers(arguments: Json, response: Json) -> Event | None:
    given = fields.table(response, "answers")
    lines = []
    for question in fields.tables(arguments, "questions"):
        chosen = fields.table(given, fields.text(question, "id")).get("answers")
        if chosen and isinstance(chosen, list):
            lines.append(f"Q: {fields.text(question, 'question')}\nA: {', '.join(map(str, chosen))}")
    return {"kind": "prompt", "origin": "answer", "text": "\n".join(lines)} if lines else None
