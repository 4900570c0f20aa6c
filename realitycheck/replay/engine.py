"""Decides a recorded session's stops again, with the live gate's own code."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.freshness import changed_after, latest_runs
from realitycheck.evidence.runs import Run
from realitycheck.evidence.timeline import FileEdit
from realitycheck.evidence.turns import starts_turn
from realitycheck.gate.decide import decide
from realitycheck.judge.consult import Judge
from realitycheck.ledger.events import Decision, Event, Json, Outcome, Prompt, Stop
from realitycheck.replay import capture, history
from realitycheck.replay.judges import Judges
from realitycheck.replay.options import Options
from realitycheck.replay.readers.claude import STREAM
from realitycheck.replay.recording import Recording
from realitycheck.replay.settings import Settings

Ending: TypeAlias = Outcome | Literal["incomplete"]

_NO_REQUEST = "the input does not hold the user's request, so nothing was judged. Give it with --prompt FILE."

_WORK = ("shell", "edit", "unseen")


@dataclass
class StopResult:
    index: int  # of the Stop, in the session's evidence
    line: int | None
    decision: Decision
    recorded_decision: Decision | None
    edits: list[FileEdit] = field(default_factory=list)  # this and the next: only with Options.detailed
    checks: list[tuple[Run, bool]] = field(default_factory=list)  # each latest run, and whether it is stale

    @property
    def recorded(self) -> Outcome | None:
        return self.recorded_decision["outcome"] if self.recorded_decision else None

    @property
    def briefs(self) -> list[str]:
        """The ids of the requests that went to the judge."""
        return (
            [e["id"] for e in self.decision["judgement"]["exchanges"]] if "judgement" in self.decision else []
        )

    @property
    def differs(self) -> bool:
        """Wording may change between versions; the outcome and the rules behind it may not."""
        return self.recorded_decision is not None and _gist(self.recorded_decision) != _gist(self.decision)


@dataclass
class SessionResult:
    recording: Recording
    evidence: Evidence
    stops: list[StopResult]
    outcome: Ending


def replay(recording: Recording, options: Options) -> SessionResult:
    return _Replay(recording, options).run()


class _Replay:
    def __init__(self, recording: Recording, options: Options) -> None:
        self._recording, self._options = recording, options
        self._events = _with_request(recording.events, options.prompt)
        self._is_capture = recording.format == capture.FORMAT
        self._settings = Settings(options)
        self._judges = Judges(recording, options, self._is_capture)
        self._checks = options.own_config["checks"]
        self._evidence = Evidence((), recording.contents, self._checks)
        self._pinned: Json | None = None
        self._stops: list[StopResult] = []

    def run(self) -> SessionResult:
        standing: Decision | None = None  # waits for the place where the recorded decision stood
        for place, event in enumerate(self._events):
            if event["kind"] == "decision" and standing:
                event, standing = standing, None
            self._evidence.add(event)
            if event["kind"] == "prompt" and "config" in event:
                self._pinned = event["config"]
                self._follow_checks(self._pinned)
            elif event["kind"] == "stop":
                recorded, user_speaks_next = _what_follows(self._events, place)
                new = self._decide(event, recorded)
                standing = history.after_recorded_stop(new, recorded, self._options) if recorded else None
                if not self._is_capture:
                    self._evidence.add(history.after_ungated_stop(new, user_speaks_next, self._options))
        ending = _ending(self._evidence, self._stops)
        # A stream answers a request even where it shows none, so it owes a stop.
        never_stopped = self._recording.format == STREAM and not self._stops
        if never_stopped or capture.CUT_SHORT in self._recording.limits:
            ending = "incomplete"
        return SessionResult(self._recording, self._evidence, self._stops, ending)

    def _follow_checks(self, stored: Json | None) -> None:
        checks = self._settings.in_force(stored)["checks"]
        if checks != self._checks:
            self._checks = checks
            self._evidence = Evidence(self._evidence.events, self._recording.contents, checks)

    def _decide(self, stop: Stop, recorded: Decision | None) -> Decision:
        stored = stop.get("config") if self._pinned is None else self._pinned
        self._follow_checks(stored)
        evidence, config = self._evidence, self._settings.in_force(stored)
        if recorded and recorded.get("failed"):
            decision = recorded
        elif evidence.directives.all or self._is_capture:
            decision = decide(evidence, config, self._judges.for_stop(evidence, config, recorded))
        else:
            decision = decide(evidence, config, Judge(why_off=_NO_REQUEST))
            if decision["outcome"] == "idle":
                decision["outcome"], decision["cause"] = "unjudged", _NO_REQUEST
        result = StopResult(len(evidence.events) - 1, stop.get("line"), decision, recorded)
        if self._options.detailed:
            result.edits = evidence.edits(evidence.open_since)
            newest = {(run.check.command, run.folder): run for run in latest_runs(evidence)}
            result.checks = [(run, bool(changed_after(evidence, run))) for run in newest.values()]
        self._stops.append(result)
        return decision


def _with_request(events: list[Event], request: str) -> list[Event]:
    if not request or any(event["kind"] == "prompt" for event in events):
        return events
    prompt: Prompt = {"kind": "prompt", "origin": "typed", "text": request}
    return [prompt, *events]


def _what_follows(events: Sequence[Event], stop: int) -> tuple[Decision | None, bool]:
    """The stop's recorded decision, and whether the user starts a turn before the agent stops again."""
    user_speaks = False
    for place in range(stop + 1, len(events)):
        event = events[place]
        if event["kind"] == "decision":
            return event, user_speaks
        if event["kind"] == "stop":
            break
        user_speaks = user_speaks or starts_turn(event)
    return None, user_speaks


def _ending(evidence: Evidence, stops: Sequence[StopResult]) -> Ending:
    last = stops[-1].index if stops else -1
    directives = evidence.directives
    unanswered = any(d.index > last and d.state != "dropped" for d in directives.all)
    worked_on = any(event["kind"] in _WORK for event in evidence.events[last + 1 :])
    if unanswered or (worked_on and (directives.open or not directives.all)):
        return "incomplete"
    # An idle stop with nothing new asked, as after a late notification, leaves the ending as it was.
    asked = directives.all[-1].index if directives.all else -1
    outcomes = (stop.decision["outcome"] for stop in reversed(stops) if stop.index > asked)
    return next((outcome for outcome in outcomes if outcome != "idle"), "idle")


def _gist(decision: Decision) -> tuple[str, list[str]]:
    return decision["outcome"], sorted(finding["rule"] for finding in decision["findings"])
