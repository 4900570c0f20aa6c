"""The HTML report: one file, with no script and nothing to fetch."""

from itertools import groupby

from realitycheck import __version__
from realitycheck.replay.reports.summary import TONES, Report, why_it_ends

_MEANINGS = {
    "complete": "Judged, and nothing reached the bar.",
    "blocked": "A rule or the judge found something unfinished or untrue.",
    "needs_user": "The agent asked something that only the user can answer.",
    "waiting": "The agent was waiting for background work.",
    "handed_back": "The agent said what is unfinished, and named an obstacle.",
    "released": "A limit let the agent go with findings still open.",
    "unjudged": "No rule objected, but no judge read the work.",
    "idle": "Nothing was asked for, or it was only a question.",
    "incomplete": "The session breaks off with work open and no stop.",
}
_DIFF_TAGS = {"+": "ins", "-": "del", "@": "i"}


def page(report: Report) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("realitycheck.replay.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    sessions = [
        {**session, **timeline, "why": why_it_ends(session), "anchor": f"s{number}"}
        for number, (session, timeline) in enumerate(zip(report.sessions, report.timelines, strict=True), 1)
    ]
    sessions.sort(key=lambda session: not session["failures"])
    return environment.get_template("page.html").render(
        report=report,
        sessions=sessions,
        tones=TONES,
        meanings=_MEANINGS,
        version=__version__,
        diff_runs=_diff_runs,
    )


def _diff_runs(lines: list[str]) -> list[tuple[str, str]]:
    """Like lines share one element, since a large page opens as slowly as it has elements."""
    runs = groupby(lines, lambda line: _DIFF_TAGS.get(line[:1], "span"))
    return [(tag, "\n".join(run)) for tag, run in runs]
