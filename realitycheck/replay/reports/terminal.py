"""The summary on a terminal, and the progress bar before it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.text import Text

from realitycheck.replay.reports.summary import (
    TONES,
    Report,
    SessionSummary,
    difference,
    reasons,
    why_it_ends,
)
from realitycheck.text import count, one_line

_STYLES = {"good": "green", "bad": "red", "open": "yellow", "quiet": "dim"}
_INDENT = " " * 13


@contextmanager
def progress_bar(total: int) -> Iterator[Callable[[], None]]:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Replaying", total=total)
        yield lambda: progress.advance(task)


def print_summary(report: Report) -> None:
    console = Console(soft_wrap=True)
    for session in report.sessions:
        ending = (f"{session['outcome']:<12} ", _STYLES[TONES[session["outcome"]]])
        stops = (f"  {count(len(session['stops']), 'stop')}", "dim")
        console.print(Text.assemble(ending, (one_line(session["source"], 400), "bold"), stops))
        for line in _details(session, is_alone=len(report.sessions) == 1):
            console.print(Text(_INDENT + line))
    for remark in report.remarks:
        console.print(Text(f"Note: {one_line(remark, 400)}", "dim"))
    verdict = (report.headline, "bold red" if report.exit_code else "bold")
    console.print(Text.assemble("\n", verdict, f" {report.tally}".rstrip()))


def _details(session: SessionSummary, is_alone: bool) -> Iterator[str]:
    """Why stops went unjudged is mostly the same for all, so among many sessions it is said once."""
    for number, stop in enumerate(session["stops"], 1):
        place = f"stop {number}" + (f", line {stop['line']}" if stop["line"] else "")
        if stop["differs"]:
            yield difference(number, stop)
        if is_alone or stop["findings"] or stop["notes"]:
            yield f"{place}: {stop['outcome']}"
            yield from (
                f"  {one_line(reason, 400)}" for reason in reasons(stop) if stop["outcome"] != "unjudged"
            )
    if session["outcome"] == "incomplete":
        yield from why_it_ends(session)
