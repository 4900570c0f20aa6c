"""Subagents' own transcripts, which lie in ``<session>/subagents/`` beside the session's."""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from realitycheck.errors import BadInput
from realitycheck.hosts.claude.records import seconds
from realitycheck.ledger.events import Json
from realitycheck.replay.readers.fields import as_text
from realitycheck.replay.readers.source import read_records


class Subagent(NamedTuple):
    id: str
    type: str
    call_id: str  # the call that launched it


def is_subagent_file(path: Path) -> bool:
    """Whether ``path`` is part of another session, and is read with that one."""
    return "subagents" in path.parts[-4:-1] and path.name.startswith("agent-")


class SubagentFiles:
    """Hands out their records in time order. A file is open only while its agent is at work."""

    def __init__(self, transcript: Path, warnings: list[str]) -> None:
        folder = transcript.with_name(_stem(transcript)) / "subagents"
        found = {
            _stem(path): path
            for pattern in ("agent-*.jsonl.gz", "agent-*.jsonl")
            for path in sorted(folder.rglob(pattern))
        }
        self._queue: list[tuple[float, int, Json, Subagent, Iterator[tuple[float, Json]]]] = []
        for index, (stem, path) in enumerate(found.items()):
            meta = _meta(path.with_name(f"{stem}.meta.json"))
            agent = Subagent(
                stem.removeprefix("agent-"), as_text(meta.get("agentType")), as_text(meta.get("toolUseId"))
            )
            start = next((at for at, _ in _timed(path, []) if at), 0.0)
            heapq.heappush(self._queue, (start, index, {}, agent, _timed(path, warnings)))

    def __bool__(self) -> bool:
        return bool(self._queue)

    def until(self, limit: float) -> Iterator[tuple[Subagent, Json]]:
        while self._queue and self._queue[0][0] <= limit:
            _, index, record, agent, rest = heapq.heappop(self._queue)
            if record:
                yield agent, record
            if following := next(rest, None):
                heapq.heappush(self._queue, (following[0], index, following[1], agent, rest))


def _stem(path: Path) -> str:
    return path.name.removesuffix(".gz").removesuffix(".jsonl").strip(".") or path.name


def _meta(path: Path) -> Json:
    with suppress(BadInput):
        return next((record for _, record in read_records(path, [])), {})
    return {}


def _timed(path: Path, warnings: list[str]) -> Iterator[tuple[float, Json]]:
    try:
        for _, record in read_records(path, warnings):
            yield seconds(record.get("timestamp")) or 0.0, record
    except BadInput as error:
        warnings.append(str(error))
