"""The Stop hook: record the stop, decide, store the decision, and only then reply."""

import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import suppress

from realitycheck import hosts
from realitycheck.config.schema import Config
from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.turns import pinning_prompt
from realitycheck.gate import wording
from realitycheck.gate.decide import decide
from realitycheck.hosts import Answer, Call
from realitycheck.judge.backends import choose
from realitycheck.judge.consult import Judge
from realitycheck.judge.model import Backend, Reply, Request
from realitycheck.ledger.events import Decision, Event, Prompt
from realitycheck.live import log, retention, settings
from realitycheck.live.failure import failed_decision
from realitycheck.live.session import NOT_RECORDED, Session
from realitycheck.live.snapshot import read_snapshot

# These hold only if every change and every check is on record, in its order.
_RULES_ON_CONTENT = ("stale_check", "required_check", "weakened_tests", "open_task")


def answer_stop(session: Session, call: Call, host: str, environ: Mapping[str, str]) -> Answer:
    history, mark = session.ledger.events_after(session.id, 0)
    config = settings.in_force(session, history, environ)
    if config["mode"] == "off":
        return Answer()
    *missed, stop = hosts.adapter(host).stop_events(call, history)
    assert stop["kind"] == "stop"
    pinned = pinning_prompt(history)
    if pinned and pinned["config_digest"] != settings.current_digest(session, environ):
        stop["config_edited"] = True
    if not pinned:
        stop["config"] = dict(config)
    for event in (*missed, *_plan_approved_with_clear([*history, *missed])):
        session.append(event)
    session.record(stop)

    try:
        events = history + session.ledger.events_after(session.id, mark)[0]
        evidence = Evidence(_up_to_last_stop(events), session.contents, config["checks"])
        decision = decide(evidence, config, live_judge(session, evidence, config, host, environ))
    except Exception:
        session.append(failed_decision("realitycheck itself failed. Run realitycheck doctor."))
        raise
    if decision["outcome"] == "blocked" and (hole := _hole_under(decision, evidence)):
        decision = failed_decision(hole, decision)
    session.append(decision)  # an attempt that cannot be saved raises here, and so does not block
    with suppress(sqlite3.OperationalError):  # the decision is stored, so it must be given
        retention.trim(session, evidence)
    if config["debug"]:
        log.write(session.ledger.folder, "decision", decision)

    problems = pinned.get("config_problems", []) if pinned else settings.load(session, environ)[1]
    notices = [f"realitycheck: {problem}" for problem in problems]
    if stop.get("config_edited"):
        notices.append(
            "realitycheck: its config was edited during this turn. The edit applies from your next prompt."
        )
    blocks = decision["outcome"] == "blocked" and not decision.get("warned")
    earlier = [] if decision.get("failed") else evidence.decisions  # our own failure is never old news
    return Answer(
        refuse=wording.feedback(decision, evidence.turn_decisions, config) if blocks else "",
        tell_user="\n".join(filter(None, [wording.for_user(decision, earlier), *notices])),
    )


def live_judge(
    session: Session, evidence: Evidence, config: Config, host: str, environ: Mapping[str, str]
) -> Judge:
    choice = choose(config["judge"], environ, host)
    backend = choice.backend
    if backend and config["debug"]:
        backend = _logged(backend, session.ledger.folder)
    return Judge(choice.name, backend, choice.why_off, lambda path: read_snapshot(session, evidence, path))


def _logged(backend: Backend, folder: str) -> Backend:
    def ask(request: Request, seconds: float) -> Reply:
        log.write(folder, "brief", request.prompt)
        reply = backend(request, seconds)
        log.write(folder, "verdict", reply.data)
        return reply

    return ask


def _up_to_last_stop(events: list[Event]) -> list[Event]:
    """Another hook may have recorded more already, which a replay would not see at this stop."""
    last = max(index for index, event in enumerate(events) if event["kind"] == "stop")
    return events[: last + 1]


def _plan_approved_with_clear(events: Sequence[Event]) -> list[Prompt]:
    """Work in a cleared session that nobody prompted can only be on the plan that was up for approval."""
    start = events[0] if events else None
    if not start or start["kind"] != "start" or "proposal" not in start:
        return []
    if any(event["kind"] in ("prompt", "stop") for event in events):
        return []
    return [{"kind": "prompt", "origin": "plan", "text": start["proposal"], "late": True, "at": start["at"]}]


def _hole_under(decision: Decision, evidence: Evidence) -> str:
    """Why a block that rests wholly on the order of changes and checks cannot be trusted, or ""."""
    rules = {finding["rule"] for finding in decision["findings"]}
    if not rules.issubset(_RULES_ON_CONTENT):
        return ""
    for event in reversed(evidence.events[evidence.open_since :]):
        if "blind" in event:
            return f"what changed is not known. {event['blind']}"
        if event["kind"] == "unseen" and event["what"] == NOT_RECORDED:
            return f"this work has {NOT_RECORDED}. Run realitycheck doctor."
    return ""
