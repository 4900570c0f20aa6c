"""A job summary in GitHub's Markdown. Session text goes in code spans, where nothing links or mentions."""

import re
from collections.abc import Iterator

from realitycheck.replay.reports.summary import TONES, Report, SessionSummary, reasons, why_it_ends
from realitycheck.text import count, one_line

_MOST_BYTES = 900_000  # GitHub drops a summary of more than 1 MiB
_MOST_ROWS = 200
_MARKS = {"good": "🟢", "bad": "🔴", "open": "🟡", "quiet": "⚪"}


def markdown(report: Report) -> str:
    lines: list[str] = []
    size = 0
    for line in _lines(report):
        size += len(line.encode()) + 1
        if size > _MOST_BYTES:
            return "\n".join([*lines, "", "The rest is cut for size. See the other reports.", ""])
        lines.append(line)
    return "\n".join([*lines, ""])


def _lines(report: Report) -> Iterator[str]:
    sessions = sorted(report.sessions, key=lambda session: not session["failures"])
    yield from ("## realitycheck", "", f"**{report.headline}** {report.tally}", "")
    if report.errors:
        yield from (*(f"- Unreadable: {_code(error['message'])}" for error in report.errors), "")
    if sessions:
        yield from ("| Ending | Gate | Session | Request | Stops |", "|---|---|---|---|---|")
        yield from (*map(_row, sessions[:_MOST_ROWS]), "")
    if len(sessions) > _MOST_ROWS:
        yield from (f"And {count(len(sessions) - _MOST_ROWS, 'more session')}.", "")
    for session in sessions:
        if session["failures"] or any(stop["findings"] for stop in session["stops"]):
            yield from _details(session)
    notes = [*report.remarks, *(warning for session in sessions for warning in session["warnings"])]
    if notes:
        yield from ("### Notes", "", *(f"- {_code(note)}" for note in notes), "")


def _row(session: SessionSummary) -> str:
    cells = (
        f"{_MARKS[TONES[session['outcome']]]} {session['outcome']}",
        "**fails**" if session["failures"] else "",
        _code(session["source"]),
        _code(session["request"], 80),
        str(len(session["stops"])),
    )
    # Inside a table a pipe needs a backslash even in code, and one before it would undo that.
    return "| " + " | ".join(cell.replace("\\|", "\\ |").replace("|", "\\|") for cell in cells) + " |"


def _details(session: SessionSummary) -> Iterator[str]:
    yield from (f"### {_code(session['source'])}", "")
    yield from (f"- **Fails the gate:** {failure}" for failure in session["failures"])
    for number, stop in enumerate(session["stops"], 1):
        if stop["findings"] or stop["differs"] or number == len(session["stops"]):
            yield f"- Stop {number}: {stop['outcome']}"
            yield from (f"  - {_code(reason)}" for reason in reasons(stop))
    if session["outcome"] == "incomplete":
        yield from (f"- {reason}" for reason in why_it_ends(session))
    yield ""


def _code(text: str, limit: int = 600) -> str:
    line = one_line(text, limit)
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if line else ""
