"""Gemini CLI's hook payloads and replies."""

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
    "BeforeAgent": "prompt",
    "BeforeTool": "before_tool",
    "AfterTool": "after_tool",
    "AfterAgent": "stop",
}
_STEERING = "User steering update:\n<user_input>"
_BACKGROUND_NOTICE = "<output> [Background command completed "
_ATTACHED_FILES = "\n--- Content from referenced files ---"


def read(payload: Json, environ: Mapping[str, str]) -> Call | None:
    moment = _MOMENTS.get(fields.event_name(payload))
    event = _event(moment, payload) if moment else None
    if moment is None or event is None:
        return None
    project = environ.get("GEMINI_PROJECT_DIR", "")
    return Call(
        moment,
        event,
        session=fields.session_id(payload),
        cwd=fields.working_folder(payload, project),
        project=project,
        transcript=fields.text(payload, "transcript_path"),
    )


def stop_events(call: Call, history: Sequence[Event]) -> list[Event]:
    from realitycheck.hosts.gemini import missed

    assert call.event["kind"] == "stop"
    missed.keep_last_message(call.event, call.transcript, history)
    ended, call.event["running"] = missed.background_work(call.transcript, history)
    return [*ended, call.event]


def reply(call: Call, answer: Answer) -> Json:
    output: Json = {"systemMessage": answer.tell_user} if answer.tell_user else {}
    if answer.refuse:
        output.update(decision="deny", reason=answer.refuse)
    if answer.tell_agent and call.moment in ("start", "prompt", "after_tool"):
        name = next(name for name, moment in _MOMENTS.items() if moment == call.moment)
        output["hookSpecificOutput"] = {"hookEventName": name, "additionalContext": answer.tell_agent}
    return output


def _event(moment: Moment, payload: Json) -> Event | None:
    if moment == "start":
        return {"kind": "start", "source": fields.text(payload, "source") or "startup"}
    if moment == "prompt":
        return _prompt(payload)
    if moment == "stop":
        message = fields.text(payload, "prompt_response").removesuffix("[no response text]")
        return {"kind": "stop", "message": message, "continued": payload.get("stop_hook_active") is True}
    from realitycheck.hosts.gemini.tools import tool_event

    return tool_event(payload, finished=moment == "after_tool")


def _prompt(payload: Json) -> Prompt | None:
    text = fields.text(payload, "prompt")
    if text.startswith("<hook_context>"):  # with -p, what SessionStart hooks said comes first
        text = text.partition("</hook_context>")[2].lstrip("\n")
    if text.startswith(_STEERING):
        text = text.removeprefix(_STEERING).rpartition("</user_input>")[0].strip()
        if text.startswith(_BACKGROUND_NOTICE):  # sent as if the user had typed it
            return None
    prompt: Prompt = {"kind": "prompt", "origin": "typed", "text": text.partition(_ATTACHED_FILES)[0]}
    # There is no turn id, but a prompt typed mid-turn waits for the next, so each one starts a turn.
    if turn := fields.identifier(payload, "timestamp"):
        prompt["turn"] = turn
    return prompt
