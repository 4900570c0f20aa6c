"""Answers one hook call. Tool events and prompts come through here, so everything else loads on demand."""

from __future__ import annotations

from realitycheck.hosts import Answer
from realitycheck.live import settings
from realitycheck.live.session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from realitycheck.hosts import Call
    from realitycheck.ledger.events import Prompt


def open_session(call: Call, host: str, environ: Mapping[str, str]) -> Session:
    session = Session.open(call.session, call.cwd, environ, project=call.project, host=host)
    session.row.client = call.client or session.row.client
    return session


def handle(session: Session, call: Call, host: str, environ: Mapping[str, str]) -> Answer:
    event = call.event
    if call.moment == "prompt" and event["kind"] == "prompt":
        return _prompt(session, event, environ)
    if event["kind"] == "start":
        from realitycheck.live.start import begin

        return begin(session, event, environ)
    if settings.switches(session).get("mode") == "off":
        return Answer()
    if call.moment == "stop":
        from realitycheck.live.stop import answer_stop

        if session.ledger.last_event(session.id, "assumption"):
            from realitycheck.live.assumptions import look_at_files

            look_at_files(session)
        return answer_stop(session, call, host, environ)
    if call.moment == "before_tool":
        from realitycheck.live.guard import before_tool

        return before_tool(session, event, environ)
    if event["kind"] == "scheduled":
        session.append(event)
    else:
        session.record(event)
        if session.ledger.last_event(session.id, "plan"):
            from realitycheck.live.ownership import after_tool

            return Answer(tell_agent=after_tool(session, event))
    return Answer()


def _prompt(session: Session, prompt: Prompt, environ: Mapping[str, str]) -> Answer:
    if not prompt["text"].strip() or _is_not_the_user(session, prompt["text"]):
        return Answer()
    settings.pin(session, prompt, environ)
    problems = prompt.get("config_problems", [])
    previous = session.ledger.last_event(session.id, "prompt") if problems else None
    if prompt["config"]["mode"] != "off":
        session.record(prompt)
    if problems and problems != (previous or {}).get("config_problems"):
        return Answer(tell_user="\n".join(f"realitycheck: {problem}" for problem in problems))
    return Answer()


def _is_not_the_user(session: Session, text: str) -> bool:
    """Our own feedback, on hosts that send it back as a prompt, or a prompt that the model scheduled."""
    from realitycheck.gate import FEEDBACK_OPENING
    from realitycheck.ledger.redact import redact

    if text.lstrip().startswith(FEEDBACK_OPENING):
        return True
    scheduled = session.ledger.events(session.id, "scheduled")
    return any(e["kind"] == "scheduled" and e["text"].strip() == redact(text).strip() for e in scheduled)
