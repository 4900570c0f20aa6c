"""Codex CLI's hook payloads and replies."""

from __future__ import annotations

from realitycheck.hosts import Call
from realitycheck.hosts import payload as fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from realitycheck.hosts import Answer, Moment
    from realitycheck.ledger.events import Event, Json, Prompt

_MOMENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "Stop": "stop",
}


def read(payload: Json, environ: Mapping[str, str]) -> Call | None:
    moment = _MOMENTS.get(fields.event_name(payload))
    event = _event(moment, payload) if moment else None
    if moment is None or event is None:
        return None
    return Call(
        moment,
        event,
        session=fields.session_id(payload),
        cwd=fields.working_folder(payload),
        project=fields.text(payload, "workspace_cwd"),
        transcript=fields.text(payload, "transcript_path"),
    )


def stop_events(call: Call, history: Sequence[Event]) -> list[Event]:
    from realitycheck.hosts.codex import missed, plans

    assert call.event["kind"] == "stop"
    call.event["running"] = missed.still_running(call)
    proposed = plans.proposed(call.event, call.transcript, history)
    return [*plans.approved(history), *missed.uncollected_commands(call, history), *proposed, call.event]


def reply(call: Call, answer: Answer) -> Json:
    """Codex takes a reply with any field that it does not expect for a failed hook, and ignores all of it."""
    output: Json = {"systemMessage": answer.tell_user} if answer.tell_user else {}
    specific: Json = {}
    if answer.tell_agent and call.moment != "stop":
        specific["additionalContext"] = answer.tell_agent
    if answer.refuse and call.moment == "before_tool":
        specific.update(permissionDecision="deny", permissionDecisionReason=answer.refuse)
    elif answer.refuse:
        output.update(decision="block", reason=answer.refuse)
    if specific:
        name = next(name for name, moment in _MOMENTS.items() if moment == call.moment)
        output["hookSpecificOutput"] = {"hookEventName": name, **specific}
    return output


def _event(moment: Moment, payload: Json) -> Event | None:
    if moment in ("before_tool", "after_tool"):
        return _tool_call(payload, finished=moment == "after_tool")
    if fields.text(payload, "agent_id"):  # a subagent's prompt is the model's words, not the user's
        return None
    if moment == "start":
        return {"kind": "start", "source": fields.text(payload, "source") or "startup"}
    if moment == "stop":
        message = fields.text(payload, "last_assistant_message")
        return {"kind": "stop", "message": message, "continued": payload.get("stop_hook_active") is True}
    prompt: Prompt = {"kind": "prompt", "origin": "typed", "text": fields.text(payload, "prompt")}
    if turn := fields.identifier(payload, "turn_id"):
        prompt["turn"] = turn
    return prompt


def _tool_call(payload: Json, finished: bool) -> Event | None:
    from realitycheck.hosts.codex.tools import tool_event

    event = tool_event(payload, finished)
    if event is None:
        return None
    if call_id := fields.identifier(payload, "tool_use_id"):
        event["call_id"] = call_id
    if agent := fields.identifier(payload, "agent_id"):
        event["agent"] = f"{fields.text(payload, 'agent_type')}:{agent}"
    return event
