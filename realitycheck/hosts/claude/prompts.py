"""Task notifications, which Claude Code delivers as if the user had typed them."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from realitycheck.ledger.events import BackgroundEnd

_OPEN, _CLOSE = "<task-notification>", "</task-notification>"


def is_notification(text: str) -> bool:
    """True also under a host's banner, but not where a user quotes one in a request of their own."""
    before, found, rest = text.partition(_OPEN)
    if not found or (before.strip() and not before.lstrip().startswith(("[", "<system-reminder>"))):
        return False
    return not before.strip() or _CLOSE in rest


def tag(text: str, name: str) -> str:
    """The text inside the first ``<name>`` element. The host does not escape it, so this is no XML."""
    return text.partition(f"<{name}>")[2].partition(f"</{name}>")[0].strip()


def notification_event(text: str) -> BackgroundEnd:
    found = re.search(r"exit code (\d{1,10})\)?$", tag(text, "summary"))
    code = int(found[1]) if found else None
    return {
        "kind": "background_end",
        "background": tag(text, "task-id"),
        "output": tag(text, "result"),
        "exit_code": code,
        "is_error": None if code is None else code != 0,
    }
