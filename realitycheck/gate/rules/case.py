"""What a rule is given, and what it gives back."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

from realitycheck.config.schema import Config
from realitycheck.evidence.claims import Reading
from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.runs import Run
from realitycheck.evidence.timeline import relative
from realitycheck.ledger.events import Finding
from realitycheck.ledger.redact import redact
from realitycheck.text import one_line


class Case(NamedTuple):
    evidence: Evidence
    reading: Reading  # of the final message
    config: Config

    @property
    def is_handing_over(self) -> bool:
        """The agent asks, waits or gives an account of what is left, rather than presenting finished work."""
        reading = self.reading
        return reading.admits_unfinished or ((reading.asks_user or reading.waits) and not reading.says_done)

    @property
    def requests(self) -> list[str]:
        """The user's words that bear on the present work."""
        since = self.evidence.unfinished_since
        recent = self.evidence.directives.all[-50:]
        return [d.text for d in recent if d.start >= since and d.state != "dropped"]


class Objection(NamedTuple):
    finding: Finding
    # It rests on what the message leaves unsaid, so a judge that is there reads the message first.
    rests_on_silence: bool = False


def objection(
    rule: str, subject: str, message: str, next_step: str, *, rests_on_silence: bool = False
) -> Objection:
    finding: Finding = {
        "rule": rule,
        "key": redact(f"{rule}:{one_line(subject)}"),
        "message": redact(message),
        "next_step": redact(next_step),
    }
    return Objection(finding, rests_on_silence)


def command_of(run: Run) -> str:
    """The check as a command to run from the project's root."""
    folder = relative(run.root, run.folder) if run.check.command in run.call["command"] else ""
    moves_itself = run.check.directory != "." and run.check.directory in run.check.command
    prefix = f"cd {shlex.quote(folder)} && " if folder and not moves_itself else ""
    return f"`{one_line(prefix + run.check.command, 200)}`"


def listing(names: Sequence[str], most: int = 3) -> str:
    shown = ", ".join(one_line(name, 100) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"
