"""Reads the parts of a payload that every host shapes alike. Any field may be absent or of the wrong type."""

from __future__ import annotations

import os

from realitycheck.errors import BadInput
from realitycheck.text import encodable
from realitycheck.workspace.locate import normal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from realitycheck.ledger.events import Json

_PATH_CHARACTERS = 4_096
_OUTLINE_BYTES = 20_000


def text(payload: Json, name: str) -> str:
    value = payload.get(name)
    return value if isinstance(value, str) else ""


def table(payload: Json, name: str) -> Json:
    value = payload.get(name)
    return value if isinstance(value, dict) else {}


def tables(payload: Json, name: str) -> list[Json]:
    value = payload.get(name)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def identifier(payload: Json, name: str) -> str:
    return encodable(text(payload, name)[:200])


def event_name(payload: Json) -> str:
    if found := text(payload, "hook_event_name"):
        return found
    raise BadInput("the payload has no hook_event_name, and without one nothing is gated.")


def session_id(payload: Json) -> str:
    if found := identifier(payload, "session_id"):
        return found
    raise BadInput("the payload has no session_id, and without one nothing is gated.")


def working_folder(payload: Json, fallback: str = "") -> str:
    return normal(_native(text(payload, "cwd")) or fallback or os.getcwd())


def file_path(path: str, cwd: str) -> str:
    return normal(os.path.join(cwd, _native(path)))


def _native(path: str) -> str:
    """Hosts name files in UTF-8 whatever the locale says. No file has a NUL or a lone surrogate in it."""
    return os.fsdecode(path[:_PATH_CHARACTERS].replace("\0", "?").encode("utf-8", "replace"))


def outline(data: bytes) -> Json:
    """The short fields that say whose call it is, from the ends of a payload that cannot be parsed."""
    import json
    import re

    ends = data[:_OUTLINE_BYTES] + data[_OUTLINE_BYTES:][-_OUTLINE_BYTES:]
    pattern = rb'"(session_id|cwd|hook_event_name|tool_name)": ?("(?:[^"\\]|\\.){0,4096}")'
    return {name.decode(): json.loads(value) for name, value in reversed(re.findall(pattern, ends))}


def file_tail(path: str, size: int = 9_000) -> str:
    """The end of an output file that the host named; "" if it is not there or is no plain file."""
    path = _native(path)
    try:
        if not os.path.isfile(path):
            return ""
        with open(path, "rb") as file:
            file.seek(max(0, os.path.getsize(path) - size))
            return file.read(size).decode(errors="replace")
    except (OSError, ValueError):
        return ""
