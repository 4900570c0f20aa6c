"""Read a session from a file in any format that we know. Nothing named inside the file is opened or run."""

import os
from collections.abc import Callable
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from realitycheck.errors import BadInput
from realitycheck.ledger.events import Json
from realitycheck.replay import capture
from realitycheck.replay.capture.read import is_capture, read_capture
from realitycheck.replay.readers import atif, claude, codex, gemini
from realitycheck.replay.readers.claude_subagents import is_subagent_file
from realitycheck.replay.readers.source import Records, read_records
from realitycheck.replay.readers.timeline import Timeline
from realitycheck.replay.recording import Recording

__all__ = ["FORMATS", "Format", "UnknownFormat", "is_subagent_file", "read_recording"]

_RECORDS_TO_DETECT = 50


class UnknownFormat(BadInput):
    """Sound JSON, but no session."""


class Format(NamedTuple):
    name: str
    detect: Callable[[Json], bool]  # tried on each of the first records
    read: Callable[[Path, Records, list[str]], Recording]  # given the path, records and warnings


def _transcript(
    name: str, detect: Callable[[Json], bool], follow: Callable[[Records, Timeline], None]
) -> Format:
    def read(path: Path, records: Records, warnings: list[str]) -> Recording:
        timeline = Timeline(path, warnings)
        follow(records, timeline)
        return timeline.finish(name)

    return Format(name, detect, read)


FORMATS = (
    Format(capture.FORMAT, is_capture, read_capture),
    _transcript("atif", atif.is_trajectory, atif.read_trajectory),
    _transcript("atif-wrapped", atif.is_wrapped, atif.read_trajectory),
    _transcript("codex-rollout", codex.is_rollout, codex.read_rollout),
    _transcript("gemini-cli-session", gemini.is_session, gemini.read_session),
    _transcript(claude.STREAM, claude.is_stream, claude.read_stream),
    _transcript("claude-code-session", claude.is_transcript, claude.read_transcript),
)


def read_recording(path: str | os.PathLike[str]) -> Recording:
    path = Path(path)
    warnings: list[str] = []
    records = read_records(path, warnings)
    head = []
    for line, record in islice(records, _RECORDS_TO_DETECT):
        head.append((line, record))
        for known in FORMATS:
            if known.detect(record):
                return known.read(path, chain(head, records), warnings)
    if not head:
        raise BadInput(f"{path}:1: the file is empty. Give a transcript of a session.")
    names = ", ".join(known.name for known in FORMATS)
    raise UnknownFormat(f"{path}:{head[0][0]}: not a session in a known format. Give one of: {names}.")
