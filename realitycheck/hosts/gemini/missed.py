"""What Gemini CLI's hooks leave unclear, settled at Stop: the final message, and background results."""

import os
import re
import sys
from collections.abc import Sequence

from realitycheck.hosts import payload as fields
from realitycheck.hosts.record_file import newest_first
from realitycheck.ledger.events import BackgroundEnd, Event, Running, Shell, Stop

_LISTING_TOOL = "list_background_processes"


def keep_last_message(stop: Stop, transcript: str, history: Sequence[Event]) -> None:
    """Gemini sends all that the model has said since the user's prompt, withdrawn claims included."""
    said = stop["message"]
    stop["read_to"] = len(said)
    if blocked := _stop_just_blocked(history):
        stop["continued"] = True  # the host's own flag is lost at the first tool call
        said = said[blocked.get("read_to", 0) :]
    replies = (record for record in newest_first(transcript, '"gemini"') if record.get("type") == "gemini")
    last = fields.text(next(replies, {}), "content").strip()
    stop["message"] = last if last and said.rstrip().endswith(last) else said.strip()


def _stop_just_blocked(history: Sequence[Event]) -> Stop | None:
    for event in reversed(history):
        if event["kind"] == "stop":
            return event
        if event["kind"] == "prompt" and event["origin"] == "typed":
            break
        if event["kind"] == "decision" and (event["outcome"] != "blocked" or event.get("warned")):
            break
    return None


def background_work(transcript: str, history: Sequence[Event]) -> tuple[list[BackgroundEnd], list[Running]]:
    """No hook reports a background command's end. Its log and its process id are all that we have."""
    open_commands: dict[str, Shell] = {}
    for event in history:
        if event["kind"] == "shell" and "background" in event:
            open_commands[event["background"]] = event
        elif event["kind"] == "background_end":
            open_commands.pop(event["background"], None)
    codes = _listed_exit_codes(transcript) if open_commands else {}
    ended: list[BackgroundEnd] = []
    running: list[Running] = []
    for pid, shell in open_commands.items():
        code = codes.get(pid)
        if code is None and _may_be_alive(pid):
            running.append({"type": "shell", "description": shell["command"][:500]})
            continue
        ended.append(
            {
                "kind": "background_end",
                "background": pid,
                "output": fields.file_tail(shell.get("output_file", "")),
                "exit_code": code,
                "is_error": None if code is None else code != 0,
            }
        )
    return ended, running


def _listed_exit_codes(transcript: str) -> dict[str, int]:
    """An exit code is on record only if the agent listed its background processes."""
    codes: dict[str, int] = {}
    for record in newest_first(transcript, _LISTING_TOOL):
        for part in fields.tables(record, "content"):
            result = fields.table(part, "functionResponse")
            if result.get("name") == _LISTING_TOOL:
                listing = fields.text(fields.table(result, "response"), "output")
                for entry in f"\n{listing}".split("\n- [PID "):
                    if code := re.search(r"` \(Exit Code: (\d{1,10})\)\Z", entry[-40:]):
                        codes.setdefault(entry.partition("]")[0], int(code[1]))
    return codes


def _may_be_alive(pid: str) -> bool:
    if sys.platform == "win32":  # signal 0 is Ctrl-C there
        return True
    try:
        os.kill(int(pid), 0)
    except (OSError, ValueError, OverflowError):  # another user's process is not the one that we knew
        return False
    return True
