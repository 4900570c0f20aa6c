"""Everything that follows from a session's events. The gate, the reports and replay all read this."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from realitycheck.config.schema import ChecksConfig
from realitycheck.evidence.directives import Directives
from realitycheck.evidence.paths import is_artifact
from realitycheck.evidence.runs import Runs
from realitycheck.evidence.timeline import FileEdit, Timeline, relative
from realitycheck.evidence.turns import starts_turn
from realitycheck.ledger.events import Contents, Decision, Event, Stop

if TYPE_CHECKING:
    from realitycheck.evidence.integrity import FileVersions

_PARKED_IN_VIEW = 3


class Evidence:
    """A fold over events: ``add`` takes one more, so that replaying a long session stays linear."""

    def __init__(self, events: Iterable[Event], contents: Contents, checks: ChecksConfig) -> None:
        self.events: list[Event] = []
        self.kinds: set[str] = set()  # of those events
        self.contents = contents
        self.root = ""
        self.directives = Directives()
        self.timeline = Timeline()
        self.runs = Runs(self.timeline, checks)
        self.decisions: list[Decision] = []
        self.turn_decisions: list[Decision] = []  # since the user's last typed prompt
        self.turn_start = 0
        self.stops: list[Stop] = []
        self.inherited: list[str] = []
        self.paused = False
        for event in events:
            self.add(event)

    def add(self, event: Event) -> None:
        index = len(self.events)
        self.events.append(event)
        self.kinds.add(event["kind"])
        if "root" in event:
            self.root = self.root or event["root"]
            self.runs.roots.add(event["root"])
        self.directives.add(self.events)
        self.timeline.add(index, event, self._started(event))
        if event["kind"] == "shell":
            self.runs.add(index, event)
        elif event["kind"] == "background_end":
            self.runs.finish(event)
        elif event["kind"] == "stop":
            self.stops.append(event)
        elif event["kind"] == "decision":
            self.decisions.append(event)
            self.turn_decisions.append(event)
        elif event["kind"] == "control" and event["action"] != "drop":
            self.paused = event["action"] == "pause"
        elif event["kind"] == "start":
            self.inherited = event.get("inherited", self.inherited)
        elif starts_turn(event):
            self.turn_start, self.turn_decisions = self.directives.all[-1].start, []

    def _started(self, event: Event) -> float | None:
        if event["kind"] == "background_end":
            return self.runs.started(event)
        if event["kind"] == "shell" or event["kind"] == "edit" or event["kind"] == "unseen":
            return event.get("started")
        return None

    @property
    def open_since(self) -> int:
        """Where the work that the agent answers for now began."""
        return min([self.turn_start, *(directive.start for directive in self.directives.open)])

    @property
    def unfinished_since(self) -> int:
        """As ``open_since``, but back to recent parked work, which "go on" may have taken up."""
        recent = self.directives.all[-(len(self.directives.open) + _PARKED_IN_VIEW) :]
        parked = [d.start for d in recent if d.state == "parked" and d.index > self.directives.last_completed]
        return min([self.open_since, *parked])

    def name(self, file: str) -> str:
        """A file as the user knows it: from the project's root, or absolute outside it."""
        return relative(self.root, file) or file

    def edits(self, since: int) -> list[FileEdit]:
        return [edit for edit in self.timeline.edits_since(since) if not is_artifact(self.name(edit.file))]

    def texts(self, edit: FileEdit) -> tuple[str | None, str | None] | None:
        """Both sides of an edit, with None for a side where the file is absent; None if either is unknown."""
        try:
            before, after = (None if id is None else self.contents[id] for id in (edit.old, edit.new))
        except KeyError:
            return None
        return before, after

    def file_versions(self, since: int) -> "list[FileVersions]":
        from realitycheck.evidence.integrity import FileVersions

        known = ((edit, self.texts(edit)) for edit in self.edits(since))
        return [FileVersions(self.name(edit.file), *texts) for edit, texts in known if texts]

    @property
    def tokens_spent(self) -> int:
        judgements = (decision["judgement"] for decision in self.decisions if "judgement" in decision)
        return sum(e["input_tokens"] + e["output_tokens"] for j in judgements for e in j["exchanges"])
