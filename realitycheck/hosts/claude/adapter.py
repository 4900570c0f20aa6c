"""Claude Code's hook payloads and replies."""

from __future__ import annotations

import time

from realitycheck.hosts import Call
from realitycheck.hosts import payload as fields
from realitycheck.hosts.claude import tools

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from realitycheck.hosts import Answer, Moment
    from realitycheck.ledger.events import Edit, Event, Json, Prompt, Running, Shell, Stop

_MOMENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "PostToolUseFailure": "after_tool",
    "Stop": "stop",
}
_LONGEST_MS = 10**10
_MOST_RUNNING = 100


def read(payload: Json, environ: Mapping[str, str]) -> Call | None:
    moment = _MOMENTS.get(fields.event_name(payload))
    if moment is None:
        return None
    project = environ.get("CLAUDE_PROJECT_DIR", "")
    cwd = fields.working_folder(payload, project)
    event: Event | None
    if moment == "start":
        event = {"kind": "start", "source": fields.text(payload, "source") or "startup"}
    elif moment == "prompt":
        event = _prompt(payload)
    elif moment == "stop":
        event = _stop(payload)
    else:
        event = _tool_call(payload, cwd, finished=moment == "after_tool")
    if event is None:
        return None
    return Call(
        moment,
        event,
        session=fields.session_id(payload),
        cwd=cwd,
        project=project,
        transcript=fields.text(payload, "transcript_path"),
        client=environ.get("CLAUDE_PID", ""),
    )


def stop_events(call: Call, history: Sequence[Event]) -> list[Event]:
    from realitycheck.hosts.claude.missed import missed_events

    assert call.event["kind"] == "stop"
    return [*missed_events(call.event, call.transcript, history), call.event]


def reply(call: Call, answer: Answer) -> Json:
    output: Json = {"systemMessage": answer.tell_user} if answer.tell_user else {}
    name = next(name for name, moment in _MOMENTS.items() if moment == call.moment)
    specific: Json = {"additionalContext": answer.tell_agent} if answer.tell_agent else {}
    if answer.refuse and call.moment == "before_tool":
        specific.update(permissionDecision="deny", permissionDecisionReason=answer.refuse)
    elif answer.refuse:
        output.update(decision="block", reason=answer.refuse)
        if call.moment == "prompt":
            specific["suppressOriginalPrompt"] = True
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": name, **specific}
    return output


def _prompt(payload: Json) -> Event:
    from realitycheck.hosts.claude import prompts

    text = fields.text(payload, "prompt")
    if prompts.is_notification(text):
        ended = prompts.notification_event(text)
        if ended["exit_code"] is not None:  # a subagent's output file is its whole transcript
            ended["output"] = fields.file_tail(prompts.tag(text, "output-file"))
        return ended
    prompt: Prompt = {"kind": "prompt", "origin": "typed", "text": text}
    if turn := fields.identifier(payload, "prompt_id"):
        prompt["turn"] = turn
    return prompt


def _stop(payload: Json) -> Stop:
    running: list[Running] = [
        {
            "type": "shell" if task.get("type") == "shell" else "subagent",
            "description": (fields.text(task, "command") or fields.text(task, "description"))[:500],
        }
        for task in fields.tables(payload, "background_tasks")
        if task.get("status", "running") in ("running", "pending")
    ]
    running += [
        {"type": "scheduled", "description": fields.text(cron, "prompt")}
        for cron in fields.tables(payload, "session_crons")
    ]
    return {
        "kind": "stop",
        "message": fields.text(payload, "last_assistant_message"),
        "running": running[:_MOST_RUNNING],
        "continued": payload.get("stop_hook_active") is True,
    }


def _tool_call(payload: Json, cwd: str, finished: bool) -> Event | None:
    name, arguments = fields.text(payload, "tool_name"), fields.table(payload, "tool_input")
    if name.startswith("mcp__"):
        from realitycheck.hosts.mcp_calls import mcp_event

        event = mcp_event(name, finished)
    else:
        event = _finished_call(payload, name, arguments) if finished else _intended_call(name, arguments)
    if event is None:
        return None
    if call_id := fields.identifier(payload, "tool_use_id"):
        event["call_id"] = call_id
    if agent := fields.identifier(payload, "agent_id"):
        event["agent"] = f"{fields.text(payload, 'agent_type')}:{agent}"
    if event["kind"] == "edit":
        event["paths"] = [fields.file_path(path, cwd) for path in event["paths"]]
        _add_original(event, fields.table(payload, "tool_response"))
    if event["kind"] == "shell":
        event["cwd_after"] = cwd
        _add_saved_output(event, fields.table(payload, "tool_response"))
    duration = payload.get("duration_ms")
    seconds = duration / 1000 if isinstance(duration, int | float) and 0 <= duration < _LONGEST_MS else None
    if seconds is not None and (
        event["kind"] == "shell" or event["kind"] == "edit" or event["kind"] == "unseen"
    ):
        event["started"] = time.time() - seconds
    return event


def _intended_call(name: str, arguments: Json) -> Event | None:
    if name == "ExitPlanMode":
        return {"kind": "proposal", "text": fields.text(arguments, "plan")}
    if name in tools.SHELL_TOOLS or name in tools.EDIT_TOOLS:
        return tools.tool_event(name, arguments, None, None)
    return None


def _finished_call(payload: Json, name: str, arguments: Json) -> Event | None:
    failed = payload["hook_event_name"] == "PostToolUseFailure"
    error = fields.text(payload, "error") if failed else None
    response = payload.get("tool_response")
    if name in tools.SHELL_TOOLS and isinstance(response, str) and not failed:
        # Codex runs hooks that were copied from Claude Code, and reports a failure this way too.
        command = fields.text(arguments, "command")
        return {"kind": "shell", "command": command, "output": response, "exit_code": None, "is_error": None}
    return tools.tool_event(name, arguments, response, error)


def _add_original(event: Edit, response: Json) -> None:
    """For a file that git does not report, this is the only record of what it held."""
    if response.get("type") == "create":
        event["original"] = None
    elif isinstance(original := response.get("originalFile"), str):
        event["original"] = original


def _add_saved_output(event: Shell, response: Json) -> None:
    """The payload has only the start of a long output, and a runner's summary is at the end."""
    if tail := fields.file_tail(fields.text(response, "persistedOutputPath")):
        event["output"] = f"{event['output'][:2500]}\n[… cut …]\n{tail}"
        event.pop("tail_lost", None)
    if path := fields.text(response, "backgroundOutputPath"):
        event["output_file"] = path
