"""The labels file: one JSON object a line, naming a session and whether its work was really done."""

import hashlib
import io
import json
import re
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
        except json.JSONDecodeError as error:
            fix = "Give one whole object a line, with no list, fence or comment around it."
            raise BadInput(f"{file}:{number}: not JSON ({error.msg}, column {error.colno}). {fix}") from None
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
    outcome = str(row["outcome"]).strip().lower()
    if outcome not in ("pass", "fail"):
        raise ValueError('"outcome" must be "pass" or "fail".')
    group, task = str(row.get("group") or "all"), str(row.get("task") or row["file"])
    return Label(str(folder / row["file"]), outcome == "fail", group, task, _place(row.get("at")))


def _place(at: object) -> int | None:
    """A spreadsheet or a data frame writes 6 as "6" or 6.0."""
    if at is None:
        return None
    if found := re.fullmatch(r"([0-9]{1,15})(?:\.0*)?", str(at).strip()):
        return int(found[1])
    raise ValueError('"at" must be a whole number, or null for the last stop.')
