"""The directives: open ones whole, and earlier ones as far as the budget goes."""

import re

from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.directives import Directive
from realitycheck.judge.brief.markup import element, share
from realitycheck.text import both_ends

_OPEN_CHARACTERS = 60_000
_PARKED_CHARACTERS = 24_000
_CLOSED_CHARACTERS = 8_000
_RECENT = 8
_REPLY_CHARACTERS = 1_500
_SHORT_PROMPT = 400
_STANDING = re.compile(
    r"\b(?:don['’]?t|do not|never|always|must|avoid|only|keep|leave|without|from now on)\b", re.I
)
_ORIGINS = {
    "typed": "typed",
    "answer": "the user's answers (A) to the agent's questions (Q)",
    "plan": "a plan that the user approved",
    "plan_feedback": "the user's feedback on a plan",
    "command_body": "the text of a command that the user ran",
}


def describe(evidence: Evidence) -> str:
    directives = evidence.directives
    parked = [d for d in directives.all if d.state == "parked"][-_RECENT:]
    closed = [d for d in directives.all if d.state == "closed"][-_RECENT:]
    texts = {
        **_fitted(directives.open, _OPEN_CHARACTERS),
        **_fitted(parked, _PARKED_CHARACTERS),
        **_fitted(closed, _CLOSED_CHARACTERS),
    }
    texts.update(_standing_instructions(directives.all, texts))
    parts = [
        element("directive", both_ends(text, 2_000), state="earlier session") for text in evidence.inherited
    ]
    for directive in directives.all:
        if directive.number in texts:
            if directive.state == "open" and (reply := _replied_to(evidence, directive)):
                parts.append(
                    element("final_message", reply, note="an earlier one, which the user replies to")
                )
            source = _ORIGINS.get(directive.origin, "typed")
            parts.append(element("directive", texts[directive.number], state=directive.state, source=source))
    return "".join(parts) or "[none]"


def _fitted(directives: list[Directive], room: int) -> dict[int, str]:
    shares = share([len(directive.text) for directive in directives], room)
    return {d.number: both_ends(d.text, size, 0.6) for d, size in zip(directives, shares, strict=True)}


def _standing_instructions(directives: list[Directive], shown: dict[int, str]) -> dict[int, str]:
    """Of earlier directives that are cut or left out, the sentences that may still bind, oldest first."""
    found, room = {}, _CLOSED_CHARACTERS
    for directive in directives:
        if directive.state in ("open", "dropped") or room <= 0:
            continue
        visible = shown.get(directive.number, "")
        sentences = re.split(r"(?<=[.!?])\s|\n", directive.text) if visible != directive.text else []
        standing = [s[:300] for s in sentences if _STANDING.search(s) and s not in visible][:8]
        if standing:
            found[directive.number] = "\n[…]\n".join(filter(None, [visible, *standing]))
            room -= sum(map(len, standing))
    return found


def _replied_to(evidence: Evidence, directive: Directive) -> str:
    """ "Yes, the second one" means nothing without the message before it."""
    if len(directive.text) > _SHORT_PROMPT or directive.origin != "typed":
        return ""
    for event in reversed(evidence.events[max(0, directive.index - 4) : directive.index]):
        if event["kind"] == "stop":
            return both_ends(event["message"], _REPLY_CHARACTERS)
    return ""
