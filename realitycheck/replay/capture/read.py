"""Opens a capture. It may come from anyone, so every record is checked before the gate sees it."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict, cast

from realitycheck.errors import BadInput
from realitycheck.judge.model import JudgeError
from realitycheck.judge.verdict import parse_verdict
from realitycheck.ledger.events import Event, Json
from realitycheck.replay.capture import CUT_SHORT, FORMAT, VERSION
from realitycheck.replay.capture.shapes import check_for, event_checks
from realitycheck.replay.recording import Recording
from realitycheck.text import count, one_line

_FIX = "Export the session again."


class _Header(TypedDict):
    version: int
    session: str
    events: int


class _Content(TypedDict):
    id: str
    text: str


def is_capture(record: Json) -> bool:
    return record.get("format") == FORMAT


def read_capture(path: Path, records: Iterator[tuple[int, Json]], warnings: list[str]) -> Recording:
    line, header = next(records)
    _check_header(f"{path}:{line}", header)
    checks = {**event_checks(), "content": check_for(_Content)}
    events: list[Event] = []
    contents: dict[str, str] = {}
    unknown: list[tuple[int, str]] = []
    for line, record in records:
        kind = record.get("kind")
        if is_capture(record):
            raise BadInput(f"{path}:{line}: a second capture starts here. Keep each in a file of its own.")
        if not isinstance(kind, str) or kind not in checks:
            unknown.append((line, one_line(str(kind), 40)))
        elif fault := checks[kind](record) or _verdict_fault(record):
            raise BadInput(f"{path}:{line}: {kind}{fault}. {_FIX}")
        elif kind == "content":
            contents[record["id"]] = record["text"]
        else:
            events.append(cast(Event, {**record, "line": line}))
    if unknown:
        first, kind = unknown[0]
        warnings.append(f"{path}:{first}: skipped {count(len(unknown), 'record')} of unknown kind ({kind})")
    missing = header["events"] - len(events) - len(unknown)
    if missing > 0:
        warnings.append(f"{path}:{line}: the capture lacks {count(missing, 'event')}")
    limits = [CUT_SHORT] if missing > 0 else []
    return Recording(str(path), FORMAT, header["session"], events, contents, warnings, limits)


def _check_header(place: str, header: Json) -> None:
    version = header.get("version")
    if not is_capture(header):
        raise BadInput(f"{place}: a capture must start with its header. {_FIX}")
    if type(version) is int and version > VERSION:
        raise BadInput(
            f"{place}: this capture has the newer format {version}, and this realitycheck reads up to "
            f"{VERSION}. Upgrade realitycheck."
        )
    if fault := check_for(_Header)(header):
        raise BadInput(f"{place}: header{fault}. {_FIX}")


def _verdict_fault(record: Json) -> str:
    if record["kind"] == "decision" and "verdict" in record.get("judgement", {}):
        try:
            parse_verdict(record["judgement"]["verdict"])
        except JudgeError:
            return ".judgement.verdict is not a verdict"
    return ""
