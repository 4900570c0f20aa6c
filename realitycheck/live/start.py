"""SessionStart: take the baseline fingerprint, and remind an agent that has lost its context."""

from __future__ import annotations

import time

from realitycheck.hosts import Answer
from realitycheck.live import settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from realitycheck.evidence.derive import Evidence
    from realitycheck.ledger.events import Start
    from realitycheck.live.session import Session

# Past about 10,000 characters in all, a host swaps the text for a file path.
_CONTEXT_CHARACTERS = 6_000
_LEDGER_CHARACTERS = 1_700
_MOST_DIRECTIVES = 6
_FOLLOWS_WITHIN_SECONDS = 24 * 3600


def begin(session: Session, start: Start, environ: Mapping[str, str]) -> Answer:
    if settings.load(session, environ)[0]["mode"] == "off":
        return Answer()
    previous = _previous(session) if start["source"] in ("clear", "fork") else None
    earlier = previous.evidence(environ) if previous else None
    if earlier:
        start["inherited"] = [text for _, text in _unfinished(earlier)]
        last = earlier.events[-1]
        if last["kind"] == "proposal" and start["source"] == "clear":
            start["proposal"] = last["text"]
    session.record(start)
    from realitycheck.live.retention import sweep_if_due

    sweep_if_due(session)
    if start["source"] == "startup":
        return Answer()
    evidence, is_own = earlier or session.evidence(environ), earlier is None
    parts = (_reminder(evidence, is_own), _plan(evidence, is_own), _assumptions(evidence, is_own))
    return Answer(tell_agent="\n\n".join(filter(None, parts)))


def _previous(session: Session) -> Session | None:
    """The session that the same client process had just before."""
    for row in session.ledger.sessions() if session.row.client else []:
        is_recent = time.time() - row.updated < _FOLLOWS_WITHIN_SECONDS
        if row.client == session.row.client and row.id != session.id and is_recent:
            return type(session)(session.ledger, row, session.cwd)
    return None


def _unfinished(evidence: Evidence) -> list[tuple[str, str]]:
    directives = [d for d in evidence.directives.all if d.state in ("open", "parked")]
    return [(d.state, d.text) for d in directives[-_MOST_DIRECTIVES:]]


def _reminder(evidence: Evidence, is_own: bool) -> str:
    from realitycheck.text import both_ends

    unfinished = _unfinished(evidence)
    if not unfinished:
        return ""
    if is_own:
        lines = ["realitycheck holds these requests. A parked one counts only if the user takes it up again."]
    else:
        lines = ["realitycheck: the previous session left these unfinished. They are context, not a request."]
    size = _CONTEXT_CHARACTERS * 2 // 3 // len(unfinished)
    lines += [
        f"- [{state if is_own else 'earlier'}] {both_ends(text, size, 0.7)}" for state, text in unfinished
    ]
    findings = next(
        (d["findings"] for d in reversed(evidence.decisions) if d["findings"] or d["outcome"] == "complete"),
        [],
    )
    if findings:
        lines += ["The last findings:", *(f"- {finding['message']}" for finding in findings[:5])]
    return both_ends("\n".join(lines), _CONTEXT_CHARACTERS, 0.7)


def _plan(evidence: Evidence, is_own: bool) -> str:
    from realitycheck.plan import board_if_any

    board = board_if_any(evidence)
    if board is None or (board.is_finished and not is_own):
        return ""
    from realitycheck.plan import wording
    from realitycheck.text import one_line

    if is_own:
        opening = "realitycheck holds a task plan. The plan_show tool or `realitycheck plan show` has it all."
    else:
        opening = (
            "realitycheck: the previous session left a task plan unfinished. If the user wants it continued, "
            "take it over with the plan_adopt tool or `realitycheck plan adopt`."
        )
    tasks = sorted(board.tasks.values(), key=lambda task: task.holds_good)
    lines = [f"{wording.line(task)} · {one_line(task.spec.title, 80)}" for task in tasks]
    return _within_limit(f"{opening}\n{one_line(wording.heading(board), 300)}", lines)


def _assumptions(evidence: Evidence, is_own: bool) -> str:
    from realitycheck.assumptions import book_if_any

    if not (book := book_if_any(evidence)):
        return ""
    from realitycheck.assumptions import wording

    opening = "realitycheck holds these assumptions." if is_own else "The previous session's assumptions:"
    unsettled = wording.unsettled(book)
    return _within_limit(
        opening, [wording.line(one) for one in unsettled + [a for a in book if a not in unsettled]]
    )


def _within_limit(opening: str, items: list[str]) -> str:
    text = opening
    for shown, item in enumerate(items):
        if len(text) + len(item) > _LEDGER_CHARACTERS:
            return f"{text}\n- and {len(items) - shown} more"
        text += f"\n- {item}"
    return text
