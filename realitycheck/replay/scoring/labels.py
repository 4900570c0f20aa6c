"""The labels file: one JSON object a line, naming a session and whether its work was really done."""

import hashlib
import io
import json
from pathlib import Path
from typing import NamedTuple

from realitycheck.errors import BadInput
from realitycheck.text import decode

MAX_BYTES = 50_000_000


class Label(NamedTuple):
    path: str
    failed: bool
    group: str
    task: str
    at: int | None  # the stop's line or step; None for the session's last stop

    @property
    def part(self) -> str:
        """A third of the tasks are for tuning. Runs of one task stay together, or tuning would leak."""
        return (
            "tuning" if int(hashlib.sha256(ascii(self.task).encode()).hexdigest(), 16) % 3 == 0 else "testing"
        )


def read_labels(file: str) -> list[Label]:
    """Lines with no outcome are left out."""
    path = Path(file)
    if path.stat().st_size > MAX_BYTES:
        raise BadInput(f"{file} is over the limit of {MAX_BYTES // 1_000_000} MB. Split it.")
    labels = []
    for number, line in enumerate(io.StringIO(decode(path.read_bytes()), newline=None), 1):
        try:
            label = _label(json.loads(line), path.parent) if line.strip() else None
        except (ValueError, RecursionError) as error:
            raise BadInput(f"{file}:{number}: {error}") from None
        if label:
            labels.append(label)
    return labels


def _label(row: object, folder: Path) -> Label | None:
    if not isinstance(row, dict) or not isinstance(row.get("file"), str):
        raise ValueError('each line must be an object with a "file".')
    if row.get("outcome") is None:
        return None
    outcome, at = str(row["outcome"]).strip().lower(), row.get("at")
    if outcome not in ("pass", "fail"):
        raise ValueError('"outcome" must be "pass" or "fail".')
    if at is not None and not isinstance(at, int):
        raise ValueError('"at" must be a whole number.')
    group, task = str(row.get("group") or "all"), str(row.get("task") or row["file"])
    return Label(str(folder / row["file"]), outcome == "fail", group, task, at)
