"""The user's own words in a Claude Code transcript, where much else is also stored as "user"."""

from __future__ import annotations

import json
from datetime import datetime

from realitycheck.hosts.claude.prompts import is_notification, tag
from realitycheck.text import encodable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from realitycheck.ledger.events import Json, Prompt

    Origin = Literal["typed", "plan", "plan_feedback", "command_body"]

INTERRUPTED = "[Request interrupted by user"
STOP_FEEDBACK = "Stop hook feedback:"
REJECTED = "The user doesn't want to "

_PLAN = "Implement the following plan:"
_PLAN_FOOTER = "\n\nIf you need specific details from before exiting plan mode"
_USER_SAID = "the user said:"
_FEEDBACK_FOOTER = "\n\nNote: The user's next message"
_COMMAND_TAGS = ("<command-name>", "<command-message>")
_CONTEXT_TAGS = ("system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics")
_HOST_TEXT = (
    INTERRUPTED,
    STOP_FEEDBACK,
    "Operation stopped by hook",
    "Caveat: The messages below",
    "This session is being continued from a previous conversation",
    "Unknown slash command:",
    "Unknown skill:",
    "The user wants to clarify these questions",
    "<local-command-",
    "<bash-input>",
    "<bash-stdout>",
    "<bash-stderr>",
    "<user-prompt-submit-hook>",
    "<user-memory-input>",
    "<teammate-message",
)


class UserWords:
    """Give it records in order: a command's body is known only by the command before it."""

    def __init__(self) -> None:
        self._body_due = False

    def read(self, record: Json) -> list[Prompt]:
        if record.get("isSidechain"):
            return []
        origin, text = self._words(record)
        if not text.strip():
            return []
        prompt: Prompt = {"kind": "prompt", "origin": origin, "text": encodable(text.strip())}
        if isinstance(record.get("uuid"), str):
            prompt["call_id"] = record["uuid"]
        if isinstance(record.get("promptId"), str):
            prompt["turn"] = record["promptId"]
        if (at := seconds(record.get("timestamp"))) is not None:
            prompt["at"] = at
        return [prompt]

    def _words(self, record: Json) -> tuple[Origin, str]:
        if record.get("type") == "attachment":
            return "typed", _queued(record.get("attachment"))
        message = record.get("message")
        if record.get("type") != "user" or not isinstance(message, dict):
            return "typed", ""
        body_due, self._body_due = self._body_due, False
        content = message.get("content")
        if feedback := _feedback(content):
            return "plan_feedback", feedback
        text = own_text(content) if _from_user(record) else ""
        if record.get("isMeta"):
            return "command_body", text if body_due and not record.get("sourceToolUseID") else ""
        if text.startswith(_COMMAND_TAGS):
            self._body_due = text.startswith("<command-message>")
            return "typed", _command(text)
        if text.startswith(_PLAN):
            return "plan", text.removeprefix(_PLAN).partition(_PLAN_FOOTER)[0]
        return "typed", text


def transcript_prompts(path: str, start: int = 0) -> tuple[list[Prompt], int]:
    """The user's words from byte ``start`` on, and the offset after the last whole line."""
    words = UserWords()
    prompts: list[Prompt] = []
    try:
        with open(path, "rb") as file:
            if start > file.seek(0, 2):  # the file was replaced by a shorter one
                start = 0
            file.seek(start)
            for line in file:
                if not line.endswith(b"\n"):
                    break
                start += len(line)
                if _may_hold_words(line):
                    prompts += words.read(_record(line))
    except (OSError, ValueError):  # ValueError: a path that no file can have
        pass
    return prompts, start


def seconds(timestamp: object) -> float | None:
    """An ISO 8601 time as seconds since the epoch."""
    try:
        return datetime.fromisoformat(timestamp).timestamp() if isinstance(timestamp, str) else None
    except (ValueError, OverflowError, OSError):
        return None


def texts(content: object) -> list[str]:
    """The text in a message's content, which is a string or a list of blocks."""
    if isinstance(content, list):
        return [
            block["text"]
            for block in content
            if isinstance(block, dict) and isinstance(block.get("text"), str)
        ]
    return [content] if isinstance(content, str) else []


def own_text(content: object) -> str:
    """A user message without what the host added to it, or sent in the user's name."""
    parts = (_without_context(text) for text in texts(content) if not is_notification(text))
    return "\n".join(part for part in parts if part and not part.startswith(_HOST_TEXT))


def _without_context(text: str) -> str:
    text = text.strip()
    for name in _CONTEXT_TAGS:
        opening, closing = f"<{name}>", f"</{name}>"
        start = 0
        while text.startswith(opening, start) and (end := text.find(closing, start)) >= 0:
            start = end + len(closing)
            while text[start : start + 1].isspace():
                start += 1
        text = text[start:]
        if text.endswith(closing):
            text = text.partition(f"\n{opening}")[0].rstrip()
    return text


def _from_user(record: Json) -> bool:
    origin = record.get("origin")
    return not (
        (isinstance(origin, dict) and origin.get("kind") not in (None, "human"))
        or record.get("isCompactSummary")
        or record.get("turnOrigin") == "scheduled"
        or record.get("rowSource") == "hook"
    )


def _queued(attachment: object) -> str:
    if not isinstance(attachment, dict) or attachment.get("type") != "queued_command":
        return ""
    typed = attachment.get("commandMode") in (None, "prompt") and not attachment.get("isMeta")
    return own_text(attachment.get("prompt")) if typed and _from_user(attachment) else ""


def _command(text: str) -> str:
    """A slash command as typed, or nothing for one that the client answers itself, like /model."""
    name = "/" + tag(text, "command-name").removeprefix("/")
    arguments = tag(text, "command-args")
    sets_goal = name == "/goal" and arguments not in ("", "clear")
    # The client writes the name first for its own commands, and the message first for prompts.
    return (
        f"{name} {arguments}" if name != "/" and (sets_goal or text.startswith("<command-message>")) else ""
    )


def _feedback(content: object) -> str:
    """What the user wrote when turning down a plan or another call."""
    said = []
    for block in content if isinstance(content, list) else ():
        if isinstance(block, dict) and block.get("type") == "tool_result" and block.get("is_error"):
            text = "\n".join(texts(block.get("content")))
            if text.startswith(REJECTED):
                said.append(own_text(text.partition(_USER_SAID)[2].partition(_FEEDBACK_FOOTER)[0]))
    return "\n".join(said)


def _may_hold_words(line: bytes) -> bool:
    if b'"tool_use_id"' in line:
        return _USER_SAID.encode() in line
    return b'"user"' in line or b'"queued_command"' in line


def _record(line: bytes) -> Json:
    try:
        record = json.loads(line.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) else {}
