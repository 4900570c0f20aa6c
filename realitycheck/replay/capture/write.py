"""Writes a capture: all that the decisions rest on, and as little else as can be."""

import gzip
import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from realitycheck import __version__
from realitycheck.config.schema import defaults
from realitycheck.errors import BadInput
from realitycheck.evidence.derive import Evidence
from realitycheck.ledger.events import Contents, Event, Json
from realitycheck.ledger.masking import masked
from realitycheck.ledger.redact import redact
from realitycheck.replay.capture import FORMAT, VERSION
from realitycheck.replay.settings import without_route


def write_capture(path: Path, session: str, host: str, events: Sequence[Event], contents: Contents) -> None:
    """The file appears whole or not at all."""
    header = {"format": FORMAT, "version": VERSION, "realitycheck": __version__}
    header |= {"session": session, "host": host, "events": len(events)}
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    if path.exists() and not path.is_file():
        raise BadInput(f"{path} is not a regular file. Give the name of a file, such as session.jsonl.")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with opener(draft, "wt", encoding="utf-8", newline="\n") as file:
            for records in ([header], _needed_contents(events, contents), _shareable(events)):
                file.writelines(json.dumps(record) + "\n" for record in records)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _needed_contents(events: Sequence[Event], contents: Contents) -> Iterator[Json]:
    """Both sides of the agent's edits at each stop. Drafts in between and the user's own edits stay home."""
    evidence = Evidence((), contents, defaults()["checks"])
    needed: set[str] = set()
    for event in events:
        evidence.add(event)
        if event["kind"] == "stop":
            edits = evidence.edits(evidence.open_since) + evidence.edits(evidence.unfinished_since)
            needed.update(side for edit in edits for side in (edit.old, edit.new) if side)
    for content in sorted(needed):
        if (text := contents.get(content)) is not None:
            yield {"kind": "content", "id": content, "text": redact(text)}


def _shareable(events: Sequence[Event]) -> Iterator[Json]:
    commands = "\n".join(event["command"] for event in events if event["kind"] == "shell")
    for event in events:
        fields: Any = masked(event)  # again, as today's patterns may know more than those that stored it
        fields.pop("config_problems", None)
        # A command that reads this file can show a hidden result, and then names the path anyway.
        if fields.get("output_file", "") not in commands:
            del fields["output_file"]
        if "config" in fields:
            fields["config"] = without_route(fields["config"])
        yield fields
