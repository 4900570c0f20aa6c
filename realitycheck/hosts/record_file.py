"""Reads the end of a host's JSON-lines record of a session, which may be huge and is still being written."""

from __future__ import annotations

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from realitycheck.ledger.events import Json

BYTES_SEARCHED = 16_000_000
_FIRST_READ = 65_536
_LARGEST_READ = 1_000_000


def newest_first(path: str, *marks: str) -> Iterator[Json]:
    """The records whose line holds one of ``marks``. Nothing if the file cannot be read."""
    wanted = [mark.encode(errors="replace") for mark in marks]
    for line in _lines_backwards(path):
        if any(mark in line for mark in wanted) and (record := json_table(line)):
            yield record


def json_table(text: str | bytes) -> Json:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _lines_backwards(path: str) -> Iterator[bytes]:
    if not os.path.isfile(path):
        return
    try:
        with open(path, "rb") as file:
            position = file.seek(0, os.SEEK_END)
            floor, size, partial = max(0, position - BYTES_SEARCHED), _FIRST_READ, b""
            while position > floor:
                size = min(size, position - floor)
                position = file.seek(position - size)
                partial, *lines = (file.read(size) + partial).split(b"\n")
                yield from reversed(lines)
                size = min(size * 4, _LARGEST_READ)
            yield partial
    except OSError:
        return
