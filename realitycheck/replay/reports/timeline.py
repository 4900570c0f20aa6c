"""A session as the page tells it: plain data, cut to size and masked."""

import time
from collections.abc import Iterator

from realitycheck.assumptions.book import book_of
from realitycheck.assumptions.wording import label
from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.freshness import describe_result
from realitycheck.evidence.paths import is_artifact
from realitycheck.evidence.runs import Run
from realitycheck.ledger.events import Event, Json, Shell
from realitycheck.ledger.masking import masked
from realitycheck.plan.board import board_of
from realitycheck.plan.wording import status, stray_lines
from realitycheck.replay.engine import SessionResult
from realitycheck.replay.reports.stop_card import StopCards
from realitycheck.replay.reports.summary import excerpt, shown_line
from realitycheck.text import count

MOST_EVENTS = 3_000  # the newest; a browser slows down on more
_MOST_LISTED = 40
_SPEAKERS = {
    "typed": "Prompt",
    "answer": "Answer",
    "plan": "Approved plan",
    "plan_feedback": "Feedback on a plan",
    "command_body": "Command text",
}
_TOLD_FIELDS = ("task", "id", "claim", "reference", "evidence", "reason", "paths", "passed")
_BOOKKEEPING = ("seen", "finished", "reopened")


def timeline(result: SessionResult) -> Json:
    evidence = result.evidence
    first = max(0, len(evidence.events) - MOST_EVENTS)
    entries = [_note("Not shown", f"{count(first, 'earlier event')}.")] if first else []
    for entry in _entries(result, first):
        if entry["kind"] == "work" and entries and entries[-1]["kind"] == "work":
            entries[-1]["files"].update(entry["files"])
            entries[-1]["commands"] += entry["commands"]
        else:
            entries.append(entry)
    for entry in entries:
        if entry["kind"] == "work":
            _shorten(entry)
    began = next((event["at"] for event in evidence.events if "at" in event), None)
    return {
        "entries": entries,
        "began": _clock(began, "%Y-%m-%d %H:%M UTC"),
        **_plan_and_assumptions(evidence),
    }


def _entries(result: SessionResult, first: int) -> Iterator[Json]:
    evidence = result.evidence
    cards = StopCards(result)
    calls = dict(evidence.runs.commands)
    runs: dict[int, list[Run]] = {}
    for run in evidence.runs.all:
        runs.setdefault(run.index, []).append(run)
    edited: dict[int, dict[str, None]] = {}
    for version in evidence.timeline.since(first):
        if version.owner is not None and not is_artifact(name := evidence.name(version.file)):
            edited.setdefault(version.owner, {})[name] = None

    for index, event in enumerate(evidence.events[first:], first):
        when = {"time": _clock(event.get("at"), "%H:%M:%S"), "agent": shown_line(event.get("agent", ""), 40)}
        commands = [calls[index]] if index in calls and index not in runs else []
        if commands or index in edited:
            yield {"kind": "work", "files": edited.get(index, {}), "commands": commands, **when}
        yield from ({**_check(run), **when} for run in runs.get(index, ()))
        if entry := cards.card(index, event) if event["kind"] == "stop" else _told(event):
            yield {**entry, **when}


def _shorten(work: Json) -> None:
    files, calls = list(work["files"]), work["commands"]
    work["file_count"], work["command_count"] = len(files), len(calls)
    work["files"] = [shown_line(name) for name in files[:_MOST_LISTED]]
    work["commands"] = [
        {
            "text": shown_line(_safe(call)["command"], 200),
            "failed": bool(call["exit_code"] or call["is_error"]),
        }
        for call in calls[:_MOST_LISTED]
    ]


def _check(run: Run) -> Json:
    call = _safe(run.call)
    is_withheld = call["command"] != run.call["command"]
    return {
        "kind": "check",
        "outcome": run.check.outcome,
        "command": shown_line(call["command"] if is_withheld else run.check.command, 200),
        "result": shown_line(describe_result(run), 200),
        "call": excerpt(call["command"], 600),
        "output": excerpt(call["output"], 2_500).strip(),
    }


def _safe(call: Shell) -> Shell:
    event = masked(call)
    assert event["kind"] == "shell"
    return event


def _told(event: Event) -> Json | None:
    if event["kind"] == "prompt":
        return {"kind": "prompt", "title": _SPEAKERS[event["origin"]], "text": excerpt(event["text"], 12_000)}
    if event["kind"] == "interrupt":
        return _note("Interrupted", "The user stopped the agent.")
    if event["kind"] == "control":
        return _note("The user", f"{event['action']} {event.get('directive', 'the gate')}")
    if event["kind"] == "unseen":
        return _note("Work not on record", event["what"])
    if (event["kind"] == "plan" or event["kind"] == "assumption") and event["action"] not in _BOOKKEEPING:
        told = (
            f"{name}: {event['data'][name]}" for name in _TOLD_FIELDS if event["data"].get(name, "") != ""
        )
        return _note(f"{event['kind'].title()}: {event['action']}", " · ".join(told))
    return None


def _note(title: str, text: str) -> Json:
    return {"kind": "note", "title": shown_line(title, 60), "text": shown_line(text, 400), "time": ""}


def _plan_and_assumptions(evidence: Evidence) -> Json:
    board = board_of(evidence)
    tasks = [
        {
            "id": shown_line(task.id),
            "title": shown_line(task.spec.title),
            "verify": shown_line(task.spec.verify),
            "status": shown_line(status(task)),
            "tone": "good" if task.holds_good else "bad" if task.state == "failed" else "open",
        }
        for task in (board.tasks.values() if board else ())
    ]
    assumptions = [
        {
            "claim": shown_line(one.claim, 400),
            "reference": shown_line(one.reference),
            "evidence": shown_line(one.evidence, 400),
            "status": label(one).lower(),
            "tone": "open"
            if one.stale or one.overrules_user
            else {"confirmed": "good", "refuted": "bad"}.get(one.status, "open"),
        }
        for one in book_of(evidence)
    ]
    plan = board and {
        "goal": shown_line(board.goal, 400),
        "approved": board.approved,
        "tasks": tasks,
        "strays": [shown_line(line, 700) for line in stray_lines(board)],
    }
    return {"plan": plan, "assumptions": assumptions}


def _clock(seconds: float | None, form: str) -> str:
    try:
        return time.strftime(form, time.gmtime(seconds)) if seconds else ""
    except (OverflowError, OSError, ValueError):
        return ""
