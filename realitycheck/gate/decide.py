"""What happens at Stop: the rules, then the judge, then the limits."""

from typing import NamedTuple

from realitycheck.config.schema import Config
from realitycheck.evidence.claims import read_message
from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.requests import is_question
from realitycheck.gate import ledgers, limits
from realitycheck.gate.rules import apply_rules
from realitycheck.gate.rules.case import Case
from realitycheck.gate.ruling import rule_on, with_judges_reading
from realitycheck.judge.consult import Judge, consult
from realitycheck.judge.verdict import parse_verdict
from realitycheck.ledger.events import Decision, Finding, Judgement, Outcome
from realitycheck.text import one_line


class _Result(NamedTuple):
    outcome: Outcome
    findings: tuple[Finding, ...] = ()
    notes: tuple[str, ...] = ()
    cause: str = ""
    judgement: Judgement | None = None


def decide(evidence: Evidence, config: Config, judge: Judge) -> Decision:
    """The decision on the latest stop in ``evidence``."""
    case = Case(evidence, read_message(evidence.stops[-1]["message"]), config)
    result = _with_reminders(case, _weigh(case, judge))
    blocks, progress = limits.blocks_so_far(evidence), limits.progress_digest(evidence)
    warned = result.outcome == "blocked" and config["mode"] == "warn"
    limit = limits.limit_reached(blocks, result.findings, progress, config)
    if result.outcome == "blocked" and limit and not warned:
        result = result._replace(outcome="released", cause=limit)
    decision: Decision = {
        "kind": "decision",
        "outcome": result.outcome,
        "findings": list(result.findings),
        "notes": list(result.notes),
        "cause": result.cause,
        "attempt": len(blocks) + (result.outcome == "blocked"),
        "progress": progress,
        "judge": judge.name,
    }
    if result.judgement:
        decision["judgement"] = result.judgement
    if warned:
        decision["warned"] = True
    return decision


def _weigh(case: Case, judge: Judge) -> _Result:
    evidence = case.evidence
    if excuse := _why_not_gated(case):
        return _Result("unjudged", cause=excuse)
    if ledgers.awaits_approval(case):
        return _Result("needs_user", cause=ledgers.AWAITS_APPROVAL)

    objections = apply_rules(case)
    findings = tuple(objection.finding for objection in objections)
    if any(not objection.rests_on_silence for objection in objections):
        return _Result("blocked", findings)
    if awaited := _awaited(case):
        return _Result("waiting", cause=awaited)
    if not findings and _ends_with_proposal(evidence):
        return _Result("needs_user")
    if not findings and _is_idle(case) and not ledgers.has_open_tasks(evidence):
        return _Result("idle")

    judgement = consult(evidence, case.config, judge) if judge.backend else None
    if judgement and "verdict" in judgement:
        return _follow_verdict(case, judgement)._replace(judgement=judgement)
    cause = judgement["error"] if judgement else judge.why_off
    return _Result("blocked" if findings else "unjudged", findings, cause=cause, judgement=judgement)


def _follow_verdict(case: Case, judgement: Judgement) -> _Result:
    evidence, verdict = case.evidence, parse_verdict(judgement["verdict"])
    stop = evidence.stops[-1]
    if verdict["stop"] == "waiting" and not stop.get("running"):
        verdict["stop"] = "finished"  # nothing is running, so nothing will wake it
    reading = with_judges_reading(case.reading, verdict, stop["message"])
    findings = [objection.finding for objection in apply_rules(case._replace(reading=reading))]
    ruling = rule_on(evidence, verdict, case.config["judge"]["strictness"])
    if verdict["stop"] in ("finished", "needless_question"):
        findings += ruling.findings

    if findings:
        needless = verdict["stop"] == "needless_question"
        return _Result("blocked", tuple(findings), cause="a needless question" if needless else "")
    if verdict["stop"] == "waiting":
        return _Result("waiting", cause=stop["running"][0]["description"])
    if verdict["stop"] == "handoff":
        return _Result("handed_back", (*ruling.findings, *ruling.doubts), cause=verdict["summary"])
    is_all_met = {item["status"] for item in verdict["requirements"]} == {"met"}
    if verdict["stop"] == "question" or (verdict["stop"] == "needless_question" and not is_all_met):
        return _Result("needs_user")
    return _Result("complete", notes=tuple(ruling.notes))


def _with_reminders(case: Case, result: _Result) -> _Result:
    """When the work ends, the user hears what the plan and the assumptions leave open."""
    if result.outcome == "complete" and ledgers.leaves_plan_unfinished(case.evidence):
        result = result._replace(outcome="handed_back")
    ends_unjudged = result.outcome == "unjudged" and (
        case.reading.says_done or case.reading.admits_unfinished
    )
    if result.outcome in ("complete", "handed_back") or (ends_unjudged and not case.evidence.paused):
        return result._replace(notes=(*result.notes, *ledgers.reminders(case.evidence)))
    return result


def _why_not_gated(case: Case) -> str:
    evidence = case.evidence
    if case.config["mode"] == "off":
        return 'mode is "off".'
    if evidence.paused:
        return "the gate is paused. `/realitycheck resume` switches it back on."
    if evidence.stops[-1].get("continued") and len(evidence.stops) == 1:
        return "the record of this turn's earlier stops is gone, so its attempts cannot be counted."
    return ""


def _awaited(case: Case) -> str:
    """The background work that the agent plainly waits for. A server that merely runs is not that."""
    reading, running = case.reading, case.evidence.stops[-1].get("running", [])
    if not running or (reading.says_done and not reading.waits):
        return ""
    check_is_running = any(run.check.why_unknown == "running" for run in case.evidence.runs.all[-5:])
    for task in running:
        if reading.waits or task["type"] == "subagent" or (task["type"] == "shell" and check_is_running):
            return one_line(task["description"], 80) or "background work"
    return ""


def _ends_with_proposal(evidence: Evidence) -> bool:
    """The host has put a plan to the user. After edits, that is no way round the judge."""
    kinds = [event["kind"] for event in evidence.events[-2:]]
    return kinds == ["proposal", "stop"] and not evidence.edits(evidence.turn_start)


def _is_idle(case: Case) -> bool:
    evidence = case.evidence
    asked = [directive for directive in evidence.directives.open if directive.start >= evidence.turn_start]
    return not evidence.directives.open or (
        bool(asked)
        and all(directive.origin == "typed" and is_question(directive.text) for directive in asked)
        and not case.reading.passing
        and not limits.blocks_so_far(evidence)
        and not evidence.edits(evidence.turn_start)
    )
