"""The debug log, beside the ledger. Tracebacks always go there; the rest only with ``debug = true``."""

from __future__ import annotations

import json
import os
import time

from realitycheck.ledger.masking import masked_value, without_written_secrets
from realitycheck.ledger.redact import is_secret_file, mentions_secret_file
from realitycheck.text import both_ends

TYPE_CHECKING = False
if TYPE_CHECKING:
    from realitycheck.ledger.events import Event

FILE_NAME = "debug.log"
MAX_BYTES = 5_000_000
_ENTRY_CHARACTERS = 300_000


def write(folder: str, what: str, value: object) -> str:
    """Append one masked JSON line. Returns the log's path, or "" if it cannot be written."""
    path = os.path.join(folder, FILE_NAME)
    line = json.dumps({"time": time.strftime("%Y-%m-%dT%H:%M:%S"), what: masked_value(value)})
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        if os.path.exists(path) and os.path.getsize(path) > MAX_BYTES:
            os.replace(path, path + ".1")
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "ab") as file:
            file.write(both_ends(line, _ENTRY_CHARACTERS).encode() + b"\n")
    except OSError:
        return ""
    return path


def without_secret_files(event: Event, payload: object) -> object:
    """The payload, unless it may hold the contents of a secrets file."""
    command = event["command"] if event["kind"] == "shell" else ""
    reads = mentions_secret_file(command) or without_written_secrets(command) != command
    writes = event["kind"] == "edit" and any(map(is_secret_file, event["paths"]))
    return "withheld: the call concerns a secrets file" if reads or writes else payload
