"""Reads the parts of a payload that every host shapes alike. Any field may be absent or of the wrong type."""

from __future__ import annotations

import os

from realitycheck.errors import BadInput
from realitycheck.text import encodable
from realitycheck.workspace.locate import normal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from realitycheck.ledger.events import Json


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


def session_id(payload: Json) -> str:
    if found := identifier(payload, "session_id"):
        return found
    raise BadInput("the payload has no session_id, and without one nothing is gated.")


def working_folder(payload: Json, fallback: str = "") -> str:
    return normal(text(payload, "cwd") or fallback or os.getcwd())


def file_path(path: str, cwd: str) -> str:
    return normal(os.path.join(cwd, path))


def file_tail(path: str, size: int = 9_000) -> str:
    """The end of an output file that the host named; "" if it is not there or is no plain file."""
    try:
        if not os.path.isfile(path):
            return ""
        with open(path, "rb") as file:
            file.seek(max(0, os.path.getsize(path) - size))
            return file.read(size).decode(errors="replace")
    except (OSError, ValueError):
        return ""
