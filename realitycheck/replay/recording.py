"""A session read from a file, in the same terms as a live one."""

from dataclasses import dataclass, field

from realitycheck.ledger.events import Contents, Event


@dataclass
class Recording:
    source: str
    format: str
    session_id: str
    events: list[Event]
    contents: Contents
    warnings: list[str] = field(default_factory=list)  # flaws in the file, each with file:line
    limits: list[str] = field(default_factory=list)  # what cannot be known from this input
