"""What the user asked for, and whether the agent still answers for it.

open     a reason to block
parked   left unfinished; a reason to block only if an open directive takes it up
closed   completed or answered; only its standing instructions still apply
dropped  withdrawn by the user
"""

from collections.abc import Sequence
from typing import Literal

from realitycheck.evidence.turns import starts_turn
from realitycheck.ledger.events import Decision, Event, Prompt

State = Literal["open", "parked", "closed", "dropped"]

_PARKING_OUTCOMES = ("handed_back", "released", "unjudged")
_TYPOGRAPHY = str.maketrans("‘’“”–—‹", "''\"\"--<", "`*")


class Directive:
    def __init__(self, number: int, prompt: Prompt, index: int, start: int) -> None:
        self.number = number
        self.text = prompt["text"]
        self.origin: str = prompt["origin"]
        self.index = index  # of its event
        self.start = start  # the first event that can be work on it
        self.state: State = "open"

    def holds(self, quote: str) -> bool:
        """Whether these are the user's words. An ellipsis may stand for words left out."""
        text, position = comparable(self.text), 0
        pieces = [piece.strip(" .,;:\"'") for piece in comparable(quote).replace("…", "...").split("...")]
        for piece in filter(None, pieces):
            position = text.find(piece, position)
            if position < 0:
                return False
            position += len(piece)
        return max(map(len, pieces)) >= min(2 if len(pieces) == 1 else 12, len(text))


def comparable(text: str) -> str:
    """Without the differences that copying a quote brings: case, spacing, markup and typography."""
    return " ".join(text.translate(_TYPOGRAPHY).casefold().split())


class Directives:
    def __init__(self) -> None:
        self.all: list[Directive] = []
        self.open: list[Directive] = []
        self.last_completed = -1  # the index of the last stop that was complete
        self._stop_index = -1
        self._turn = ""
        self._turn_is_running = False

    def add(self, events: Sequence[Event]) -> None:
        """Take the last of ``events`` into account."""
        index, event = len(events) - 1, events[-1]
        if event["kind"] == "prompt":
            self._ask(event, events)
        elif event["kind"] == "interrupt":
            self._settle(self.open, "parked")
        elif event["kind"] == "stop":
            self._stop_index = index
        elif event["kind"] == "decision":
            self._decide(event)
        elif event["kind"] == "control" and event["action"] == "drop":
            self._settle([d for d in self.all if d.number == event.get("directive")], "dropped")

    def _ask(self, prompt: Prompt, events: Sequence[Event]) -> None:
        if starts_turn(prompt) and (turn := prompt.get("turn")):
            # No hook reports an interrupt: it shows as a new turn while the last never stopped.
            if self._turn_is_running and turn != self._turn:
                self._settle(self.open, "parked")
            self._turn, self._turn_is_running = turn, True
        start = index = len(events) - 1
        if prompt.get("late"):
            while start > self._stop_index + 1 and events[start - 1].get("at", 0) >= prompt.get("at", 0):
                start -= 1
        self.all.append(Directive(len(self.all) + 1, prompt, index, start))
        self.open.append(self.all[-1])

    def _decide(self, decision: Decision) -> None:
        outcome = decision["outcome"]
        judged = [d for d in self.open if d.index < self._stop_index]  # not one typed during the hook
        self._turn_is_running = outcome == "blocked" and not decision.get("warned")
        if outcome == "complete":
            self.last_completed = self._stop_index
            self._settle(judged + self._taken_up(decision), "closed")
        elif outcome == "idle":  # a question in passing leaves the request before it open
            asked = max((d.index for d in judged if d.origin == "typed"), default=0)
            self._settle([d for d in judged if d.index >= asked], "closed")
        elif outcome in _PARKING_OUTCOMES or decision.get("warned"):
            self._settle(judged, "parked")

    def _taken_up(self, decision: Decision) -> list[Directive]:
        verdict = decision["judgement"].get("verdict", {}) if "judgement" in decision else {}
        met = [item["quote"] for item in verdict.get("requirements", []) if item["status"] == "met"]
        return [d for d in self.all if d.state == "parked" and any(map(d.holds, met))]

    def _settle(self, directives: list[Directive], state: State) -> None:
        for directive in directives:
            directive.state = state
        self.open = [d for d in self.open if d.state == "open"]
