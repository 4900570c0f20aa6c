"""Codex's plan mode. A proposed plan is left out of the final message, and approving it is a fixed prompt."""

from collections.abc import Iterator, Sequence

from realitycheck.hosts import payload as fields
from realitycheck.hosts.codex import rollout
from realitycheck.ledger.events import Event, Stop

_APPROVAL = "Implement the plan."
_QUESTION = "[A plan is now before the user, whom Codex asks:] Implement this plan?"


def approved(history: Sequence[Event]) -> Iterator[Event]:
    """The plan that ended the turn before this one, if this turn's prompt approved it."""
    stops = [index for index, event in enumerate(history) if event["kind"] == "stop" and index]
    if not stops or (proposal := history[stops[-1] - 1])["kind"] != "proposal":
        return
    prompt = next((event for event in history[stops[-1] :] if event["kind"] == "prompt"), None)
    if prompt and prompt["text"] == _APPROVAL:
        yield {"kind": "prompt", "origin": "plan", "text": proposal["text"], "late": True, "at": prompt["at"]}


def proposed(stop: Stop, transcript: str, history: Sequence[Event]) -> list[Event]:
    """The plan that this turn ends with. Also adds to ``stop`` the question that the user now sees."""
    since = next((event["at"] for event in reversed(history) if event["kind"] in ("prompt", "stop")), 0)
    for record in rollout.records(transcript, '"Plan"', '"task_started"'):
        item, ended_at = fields.table(record, "item"), record.get("completed_at_ms")
        if record.get("type") == "task_started":
            break
        if item.get("type") == "Plan" and type(ended_at) is int and ended_at > since * 1000:
            stop["message"] = f"{stop['message']}\n\n{_QUESTION}".lstrip()
            return [{"kind": "proposal", "text": fields.text(item, "text").strip()}]
    return []
