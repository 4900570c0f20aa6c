"""The facts of a session, as they are stored in the ledger and in captures.

Events are plain JSON objects, so that a hook can write one without importing this module. Fields
are only ever added, and readers skip kinds that they do not know.
"""

from collections.abc import Mapping
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

Json: TypeAlias = dict[str, Any]

Contents: TypeAlias = Mapping[str, str]
"""File text by content id. Binary, very large and secret files have an id and no text."""

GAP = "[… lines that the transcript does not show …]"
"""A whole line that stands for an unseen stretch of a file rebuilt from a transcript."""

Outcome: TypeAlias = Literal[
    "complete", "blocked", "needs_user", "waiting", "handed_back", "released", "unjudged", "idle"
]


class Change(TypedDict):
    """How one file differs from the session's previous fingerprint of the same work tree."""

    old: str | None  # content ids; None where the file does not exist
    new: str | None
    at: NotRequired[float]  # when the file system says that it changed
    arrived: NotRequired[bool]  # by a pull, a merge, a branch switch or another session's edit
    opaque: NotRequired[str]  # why a side has no text: "binary", "large", "secret" or "unseen"
    ignored: NotRequired[bool]  # git ignores the file; it is followed because an edit tool named it


class _Event(TypedDict):
    at: NotRequired[float]  # seconds since the epoch
    line: NotRequired[int]  # in a transcript: the 1-based line, step id or message number
    root: NotRequired[str]  # the work tree that was fingerprinted, absolute, with forward slashes
    changes: NotRequired[dict[str, Change]]  # by path, relative to root; absolute if outside it
    blind: NotRequired[str]  # why no fingerprint could be taken
    agent: NotRequired[str]  # the subagent that acted, as "type:id"; absent for the main agent
    call_id: NotRequired[str]  # events of one kind with the same id are stored once


class Start(_Event):
    kind: Literal["start"]
    source: str  # startup, resume, compact, clear or fork
    inherited: NotRequired[list[str]]  # unfinished requests of the session that this one follows
    proposal: NotRequired[str]  # the plan that was before the user when that session ended


class Prompt(_Event):
    """The user's own words. Only a typed prompt starts a turn and resets the limits."""

    kind: Literal["prompt"]
    text: str
    origin: Literal["typed", "answer", "plan", "plan_feedback", "command_body"]
    turn: NotRequired[str]  # the host's id for the turn; a mid-turn prompt repeats it
    late: NotRequired[bool]  # found in the transcript at Stop, so recorded after the work it asked for
    config: NotRequired[Json]  # the settings pinned for this turn
    config_digest: NotRequired[str]
    config_problems: NotRequired[list[str]]


class Shell(_Event):
    kind: Literal["shell"]
    command: str
    output: str  # both ends of it; stderr is merged in
    exit_code: int | None
    is_error: bool | None  # with no exit code: True is some failure, False is 0, None is unknown
    cwd: NotRequired[str]  # where the command started, absolute
    cwd_after: NotRequired[str]  # where it left the shell, on hosts whose shell persists
    started: NotRequired[float]
    tail_lost: NotRequired[bool]  # the host dropped the real end of the output
    background: NotRequired[str]  # set while it still runs; a BackgroundEnd repeats this id
    output_file: NotRequired[str]  # where the host writes a background command's output


class BackgroundEnd(_Event):
    kind: Literal["background_end"]
    background: str
    output: str
    exit_code: int | None
    is_error: bool | None


class Edit(_Event):
    kind: Literal["edit"]
    paths: list[str]  # absolute; empty for a tool that does not say what it wrote
    started: NotRequired[float]
    original: NotRequired[str | None]  # the first path's text before, None if it is new; never stored


class Unseen(_Event):
    """Work whose tool calls are not on record, such as a subagent's, or a check run by an MCP tool."""

    kind: Literal["unseen"]
    what: str
    report: str
    started: NotRequired[float]


class Scheduled(_Event):
    """A prompt that the model wrote for itself, which later arrives looking typed."""

    kind: Literal["scheduled"]
    text: str


class Proposal(_Event):
    """A plan that the host put to the user. It is a directive only once approved."""

    kind: Literal["proposal"]
    text: str


class Interrupt(_Event):
    kind: Literal["interrupt"]


class Look(_Event):
    """A fingerprint taken for its own sake."""

    kind: Literal["look"]


class Control(_Event):
    kind: Literal["control"]
    action: Literal["pause", "resume", "drop"]
    directive: NotRequired[int]


class Running(TypedDict):
    type: str  # shell, subagent or scheduled
    description: str


class Stop(_Event):
    kind: Literal["stop"]
    message: str
    running: NotRequired[list[Running]]
    continued: NotRequired[bool]  # the host says that a Stop hook already sent this turn back
    config: NotRequired[Json]  # the settings used, where no prompt has pinned any
    config_edited: NotRequired[bool]
    read_to: NotRequired[int]  # how much of the host's record earlier stops have dealt with


class Finding(TypedDict):
    rule: str
    key: str  # equal for the same problem at two stops
    message: str
    next_step: str


class Exchange(TypedDict):
    """One request to the judge, and what came of it."""

    id: str  # a digest of the prompt
    reply: NotRequired[Json]
    error: NotRequired[str]
    model: NotRequired[str]
    input_tokens: int
    output_tokens: int
    seconds: float


class Judgement(TypedDict):
    evidence: str  # a digest of what was judged; a repeat reuses the verdict
    exchanges: list[Exchange]  # empty for a repeat
    files_read: dict[str, str]
    verdict: NotRequired[Json]
    error: NotRequired[str]


class Decision(_Event):
    """The answer to the Stop before it."""

    kind: Literal["decision"]
    outcome: Outcome
    findings: list[Finding]
    notes: list[str]  # doubts below the bar, and reminders
    cause: str  # why it is unjudged, released or waiting
    attempt: int  # blocks since the user's last prompt, this one included
    progress: str  # a digest of the content and check results, for the no-progress limit
    judge: str  # the backend's name, or "off"
    judgement: NotRequired[Judgement]
    warned: NotRequired[bool]  # blocked in warn mode, so the agent stopped all the same
    failed: NotRequired[bool]  # we failed before reaching a decision


class PlanEvent(_Event):
    kind: Literal["plan"]
    action: str
    data: Json


class AssumptionEvent(_Event):
    kind: Literal["assumption"]
    action: str
    data: Json


Event: TypeAlias = (
    Start
    | Prompt
    | Shell
    | BackgroundEnd
    | Edit
    | Unseen
    | Scheduled
    | Proposal
    | Interrupt
    | Look
    | Control
    | Stop
    | Decision
    | PlanEvent
    | AssumptionEvent
)
