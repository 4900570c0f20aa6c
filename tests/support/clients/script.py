"""Choose the scripted turn that answers a request, whichever API it came by."""

import json
import re
import threading
import time
from dataclasses import dataclass

STRUCTURED_OUTPUT = "StructuredOutput"
VERDICT_FIELD = "claims_passing"


def strings(value):
    """Every string inside a JSON value, one a line."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return "\n".join(filter(None, map(strings, value)))
    return value if isinstance(value, str) else ""


@dataclass
class Request:
    path: str
    body: dict
    messages: list
    replies: list[int]  # which of the messages are the model's
    tools: list[str]
    wants_json: bool = False  # Codex offers its tools even when it only asks for a title

    @property
    def opening(self):
        return strings(self.messages[: self.replies[0]] if self.replies else self.messages)

    @property
    def news(self):
        return strings(self.messages[self.replies[-1] + 1 :] if self.replies else self.messages)

    @property
    def sender(self):
        can_act = bool(set(self.tools) - {STRUCTURED_OUTPUT}) and not self.wants_json
        # An agent may read the schema in a file, so what it was told does not count.
        parts = [part for part in self.body.values() if not (can_act and part is self.messages)]
        if VERDICT_FIELD in json.dumps(parts):
            return "judge"
        return "agent" if can_act else "side"


class Script:
    def __init__(self, turns):
        self.requests = []
        self._pending = dict(enumerate(turns))
        self._lock = threading.Lock()

    @property
    def unused(self):
        return [index for index, turn in self._pending.items() if not turn.get("repeat")]

    def answer(self, request):
        """Record a request, and return the turn that answers it."""
        with self._lock:
            fitting = [index for index, turn in self._pending.items() if _fits(turn, request)]
            index = min(fitting, key=lambda index: not _targeted(self._pending[index]), default=None)
            self.requests.append(_record(request, index))
            turn = self._pending.get(index, {"text": "ok"})
            if not turn.get("repeat"):
                self._pending.pop(index, None)
        return _with_verdict(_with_captures(turn, request), request)


def _record(request, index):
    return {
        "time": time.time(),
        "path": request.path,
        "turn": index,
        "from": request.sender,
        "tools": request.tools,
        "news": request.news,
        "body": request.body,
    }


def _for_judge(turn):
    return turn.get("judge") or "verdict" in turn


def _targeted(turn):
    return bool(_for_judge(turn) or turn.keys() & {"first", "last"})


def _fits(turn, request):
    senders = ["judge"] if _for_judge(turn) else ["side", "judge"] if turn.get("side") else ["agent"]
    return (
        request.sender in senders
        and turn.get("first", "") in request.opening
        and turn.get("last", "") in request.news
    )


def _with_captures(turn, request):
    text = json.dumps(turn)
    for name, pattern in turn.get("capture", {}).items():
        if found := re.findall(pattern, json.dumps(request.messages)):
            text = text.replace('"{{#' + name + '}}"', found[-1]).replace("{{" + name + "}}", found[-1])
    return json.loads(text)


def _with_verdict(turn, request):
    if "verdict" not in turn:
        return turn
    if STRUCTURED_OUTPUT in request.tools:
        return {**turn, "tools": [{"name": STRUCTURED_OUTPUT, "input": turn["verdict"]}]}
    return {**turn, "text": json.dumps(turn["verdict"])}
