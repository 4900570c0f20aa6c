"""What every report says of a session. It is the JSON report as it stands, and small enough to keep."""

from collections import Counter
from typing import NamedTuple, TypedDict, get_args

from realitycheck.evidence.derive import Evidence
from realitycheck.ledger.events import Json, Outcome
from realitycheck.ledger.redact import redact
from realitycheck.replay import capture
from realitycheck.replay.engine import Ending, SessionResult, StopResult
from realitycheck.replay.readers.timeline import NO_REQUEST
from realitycheck.text import both_ends, count, one_line, plain

ENDINGS: tuple[Ending, ...] = (*get_args(Outcome), "incomplete")
TONES: dict[str, str] = {
    "complete": "good",
    **dict.fromkeys(("blocked", "released", "incomplete"), "bad"),
    **dict.fromkeys(("handed_back", "needs_user", "waiting"), "open"),
    **dict.fromkeys(("unjudged", "idle"), "quiet"),
}
_MOST_CAUSES = 5
_BROKE_OFF = "The session breaks off with work open and no stop."
_LACKS_REQUEST = "lacks the user's request: give it with --prompt FILE"
_MASKED_AHEAD = 4_000  # so that the cut cannot hide a secret from the patterns


class FindingSummary(TypedDict):
    rule: str
    message: str
    next_step: str


class StopSummary(TypedDict):
    line: int | None
    outcome: Outcome
    recorded: Outcome | None
    differs: bool
    findings: list[FindingSummary]
    notes: list[str]
    cause: str
    briefs: list[str]


class SessionSummary(TypedDict):
    source: str
    format: str
    session: str
    request: str
    outcome: Ending
    failures: list[str]  # why it fails the gate
    stops: list[StopSummary]
    warnings: list[str]
    limits: list[str]


class Unreadable(TypedDict):
    source: str
    message: str


class Report(NamedTuple):
    sessions: list[SessionSummary]
    errors: list[Unreadable]
    skipped: list[str]  # a warning for each file in a folder that is no session
    timelines: list[Json]  # one a session, if the page is wanted

    @property
    def exit_code(self) -> int:
        return 2 if self.errors else int(any(session["failures"] for session in self.sessions))

    @property
    def endings(self) -> dict[Ending, int]:
        found = Counter(session["outcome"] for session in self.sessions)
        return {ending: found[ending] for ending in ENDINGS if found[ending]}

    @property
    def headline(self) -> str:
        failed = sum(bool(session["failures"]) for session in self.sessions)
        share = f"{failed:,} of {count(len(self.sessions), 'session')}" if failed else "No session"
        line = f"{share} failed the gate" if self.sessions else "No session was replayed"
        if not failed and (unjudged := self.endings.get("unjudged")):
            line += f", but {unjudged:,} {'was' if unjudged == 1 else 'were'} not judged"
        return line + (f"; {count(len(self.errors), 'file')} could not be read." if self.errors else ".")

    @property
    def tally(self) -> str:
        endings = ", ".join(f"{number:,} {ending}" for ending, number in self.endings.items())
        return f"Endings: {endings}." if endings else ""

    @property
    def remarks(self) -> list[str]:
        """What could not be judged or known, each thing said once."""
        stops = (stop for session in self.sessions for stop in session["stops"])
        causes = Counter(stop["cause"] for stop in stops if stop["outcome"] == "unjudged").most_common()
        lines = [f"{count(number, 'stop')} unjudged: {cause}" for cause, number in causes[:_MOST_CAUSES]]
        if rest := sum(number for _, number in causes[_MOST_CAUSES:]):
            lines.append(f"{count(rest, 'more stop')} unjudged; --json gives each cause.")
        return lines + list(dict.fromkeys(limit for session in self.sessions for limit in session["limits"]))


class Gate(NamedTuple):
    fail_on: frozenset[str]
    check: bool


def shown(text: str) -> str:
    return redact(plain(text))


def shown_line(text: str, limit: int = 160) -> str:
    return one_line(shown(text[: limit + _MASKED_AHEAD]), limit)


def excerpt(text: str, limit: int) -> str:
    return both_ends(shown(text), limit, 0.4)


def summarise(result: SessionResult, gate: Gate) -> SessionSummary:
    recording, request = result.recording, _request(result.evidence)
    stops = [summarise_stop(stop) for stop in result.stops]
    failures = [f"ends {result.outcome}"] if result.outcome in gate.fail_on else []
    lacks_request = not result.evidence.directives.all and recording.format != capture.FORMAT
    # Or a job that forgot --prompt would pass for ever, with nothing judged.
    if lacks_request and result.outcome == "unjudged" and "incomplete" in gate.fail_on:
        failures.append(_LACKS_REQUEST)
    if gate.check:
        failures += [difference(number, stop) for number, stop in enumerate(stops, 1) if stop["differs"]]
    return {
        "source": plain(recording.source),
        "format": recording.format,
        "session": shown_line(recording.session_id),
        "request": request,
        "outcome": result.outcome,
        "failures": failures,
        "stops": stops,
        "warnings": [shown(warning) for warning in recording.warnings],
        "limits": [shown(limit) for limit in recording.limits if not (request and limit == NO_REQUEST)],
    }


def summarise_stop(stop: StopResult) -> StopSummary:
    decision = stop.decision
    return {
        "line": stop.line,
        "outcome": decision["outcome"],
        "recorded": stop.recorded,
        "differs": stop.differs,
        "findings": [
            {"rule": shown(f["rule"]), "message": shown(f["message"]), "next_step": shown(f["next_step"])}
            for f in decision["findings"]
        ],
        "notes": [shown(note) for note in decision["notes"]],
        "cause": shown(decision["cause"]),
        "briefs": stop.briefs,
    }


def difference(number: int, stop: StopSummary) -> str:
    if stop["outcome"] == stop["recorded"]:
        return f"stop {number} is still {stop['outcome']}, but by other rules than recorded"
    return f"stop {number} was {stop['recorded']}, and is now {stop['outcome']}"


def why_it_ends(session: SessionSummary) -> list[str]:
    if session["outcome"] == "incomplete":
        return [_BROKE_OFF]
    last = next((stop for stop in reversed(session["stops"]) if stop["outcome"] == session["outcome"]), None)
    return reasons(last) if last else []


def reasons(stop: StopSummary) -> list[str]:
    """A block's cause only says how the judge fared, so it is left out."""
    cause = [stop["cause"]] if stop["cause"] and stop["outcome"] != "blocked" else []
    return [*cause, *(f"{f['rule']}: {f['message']}" for f in stop["findings"]), *stop["notes"]]


def _request(evidence: Evidence) -> str:
    return shown_line(evidence.directives.all[0].text) if evidence.directives.all else ""
