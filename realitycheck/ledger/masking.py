"""Makes an event fit to store or share: cut to size, with its secrets masked."""

from __future__ import annotations

import re

from realitycheck.ledger.redact import is_secret_file, mentions_secret_file, redact
from realitycheck.text import both_ends, encodable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from realitycheck.ledger.events import Event

WITHHELD = "[output withheld: the command reads a secrets file]"
CHARACTER_LIMITS = {"output": 12_000, "report": 12_000, "command": 60_000, "message": 60_000, "text": 400_000}
# Paths and ids must stay comparable with the ones that are not stored.
_VERBATIM = frozenset(("changes", "root", "cwd", "cwd_after", "paths", "call_id", "background", "kind"))


def masked(event: Event) -> Event:
    fields: Any = dict(event)
    fields.pop("original", None)
    if event["kind"] == "shell" and event["output"] and mentions_secret_file(event["command"]):
        fields["output"] = WITHHELD
    if event["kind"] == "shell":
        fields["command"] = without_written_secrets(event["command"])
    for name, value in fields.items():
        if name in CHARACTER_LIMITS and isinstance(value, str):
            value = _clipped(value, CHARACTER_LIMITS[name])
        if name not in _VERBATIM:
            fields[name] = masked_value(value)
    result: Event = fields
    return result


def without_written_secrets(command: str) -> str:
    """The command without the text that a heredoc, echo or printf puts into a secrets file."""
    if ">" not in command and "tee " not in command:
        return command
    kept, closing_word = [], ""
    for line in command.split("\n"):
        if closing_word and line.strip() != closing_word:
            continue
        closing_word = ""
        if ">" in line or "tee " in line:
            targets = re.findall(r"(?:>|\btee (?:-a )?) ?[\"']?([^\s\"';&|<>]{1,300})", line)
            if any(map(is_secret_file, targets)):
                line = re.sub(r"\b(echo|printf) (?:\"[^\"]*\"?|'[^']*'?|[^\"'>|;&])*", r"\1 [masked] ", line)
                if heredoc := re.search(r"(?<!<)<<-? ?[\"']?(\w+)", line):
                    line, closing_word = f"{line}\n[masked]", heredoc[1]
        kept.append(line)
    return "\n".join(kept)


def _clipped(text: str, limit: int) -> str:
    if len(text) <= limit + 100:  # leaves room for the marker, so that a second pass changes nothing
        return text
    # Mask before the last cut, which could otherwise split a secret and hide it from the patterns.
    return both_ends(redact(text) if len(text) <= 4 * limit else text, limit)


def masked_value(value: Any) -> Any:
    if isinstance(value, str):
        return redact(encodable(value))
    if isinstance(value, list):
        return [masked_value(item) for item in value]
    if isinstance(value, dict):
        return {name: masked_value(item) for name, item in value.items()}
    return value
