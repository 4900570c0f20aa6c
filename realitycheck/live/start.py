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

_CONTEXT_CHARACTERS = 8_000  # past about 10,000, a host swaps the text for a file path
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
    if start["source"] == "startup":
        return Answer()
    return Answer(tell_agent=_reminder(earlier or session.evidence(environ), is_own=earlier is None))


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
