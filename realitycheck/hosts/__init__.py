"""The edge: each host's payloads become events here, and our answers become its replies.

A host is a folder with an ``adapter`` module (the ``Adapter`` protocol) and an ``install`` module.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Literal, Protocol

    from realitycheck.ledger.events import Event, Json

    Moment = Literal["start", "prompt", "before_tool", "after_tool", "stop"]

    class Adapter(Protocol):
        def read(self, payload: Json, environ: Mapping[str, str]) -> Call | None:
            """Translate a payload; None for one that does not concern us."""

        def stop_events(self, call: Call, history: Sequence[Event]) -> list[Event]:
            """What to record at Stop: whatever the hooks missed, and last the Stop itself."""

        def reply(self, call: Call, answer: Answer) -> Json:
            """The JSON to print; empty for none."""


HOSTS = ("claude", "codex", "gemini")
SLASH_COMMANDS = ("evidence", "assume", "realitycheck")

SESSION_VARIABLES = ("CLAUDE_CODE_SESSION_ID", "CODEX_SESSION_ID", "GEMINI_SESSION_ID")
# Set in the shell that an agent runs its commands in, and not in the user's own terminal.
AGENT_SHELL_VARIABLES = ("CLAUDECODE", "CODEX_THREAD_ID", "GEMINI_CLI")


class Call:
    """One hook call in our own terms. Before a tool, ``event`` is what it is about to do."""

    def __init__(
        self,
        moment: Moment,
        event: Event,
        *,
        session: str,
        cwd: str,
        project: str = "",
        transcript: str = "",
        client: str = "",
    ) -> None:
        self.moment = moment
        self.event = event
        self.session = session
        self.cwd = cwd
        self.project = project  # where the session began, if the host says
        self.transcript = transcript
        self.client = client  # names the client process, which outlives a cleared session


class Answer:
    """What we have to say. ``refuse`` blocks a stop, denies a tool, or answers a prompt outright."""

    def __init__(self, *, refuse: str = "", tell_user: str = "", tell_agent: str = "") -> None:
        self.refuse = refuse
        self.tell_user = tell_user
        self.tell_agent = tell_agent


def own_command(text: str) -> tuple[str, str] | None:
    """The name and arguments of one of our slash commands. These are answered, and are never directives."""
    words = text.split(None, 1)
    if not words or not words[0].startswith("/"):
        return None
    name = words[0][1:].lower().removeprefix("realitycheck:")
    return (name, words[1].strip() if words[1:] else "") if name in SLASH_COMMANDS else None


def adapter(host: str) -> Adapter:
    name = f"realitycheck.hosts.{host}.adapter"
    __import__(name)  # importlib costs a millisecond on every tool call
    return sys.modules[name]
