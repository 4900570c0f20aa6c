"""A turn runs from one typed prompt to the next. Limits and the pinned config belong to it."""

from collections.abc import Sequence

from realitycheck.ledger.events import Event, Prompt


def starts_turn(event: Event) -> bool:
    return event["kind"] == "prompt" and event["origin"] == "typed"


def pinning_prompt(events: Sequence[Event]) -> Prompt | None:
    """The prompt whose config is in force."""
    for event in reversed(events):
        if event["kind"] == "prompt" and "config" in event:
            return event
    return None
