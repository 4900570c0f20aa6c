"""The plan events, and what they alone say. Hooks fold these before each edit, so no evidence loads here.

action    data
propose   plan, folder (from the event's root), file (the plan file, from that folder)
adopt     as propose, and from (a session), approved, tasks (each one's state so far)
approve, abandon
moved     to (the session that took the plan over)
start, done          task
fail, block          task, reason
widen                task, paths
report               task, passed, output, by
finished, reopened   whether every task was verified when last seen, for those who read nothing else
"""

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from realitycheck.errors import Problem
from realitycheck.ledger.events import Event, Json
from realitycheck.plan.spec import TaskSpec, holds, parse_plan, project_path

STATES = ("pending", "running", "done", "verified", "failed", "blocked")
_STATE_AFTER = {"start": "running", "done": "done", "fail": "failed", "block": "blocked"}


class Verification(NamedTuple):
    passed: bool
    reported: bool  # the agent's word; otherwise the hooks saw it
    by: str  # the agent that ran it
    output: str
    position: int  # it ran on the content at this position


@dataclass
class Task:
    spec: TaskSpec
    state: str = "pending"
    reason: str = ""  # why it was blocked, or failed by hand
    widened: list[str] = field(default_factory=list)
    verification: Verification | None = None
    changed: list[str] = field(default_factory=list)  # its files that differ from what was verified
    unproven: str = ""  # why the last run of its verify command decided nothing
    last_run: int | None = None  # the index of that run's event

    @property
    def id(self) -> str:
        return self.spec.id

    @property
    def paths(self) -> tuple[str, ...]:
        return (*self.spec.owns, *self.widened)

    @property
    def stale(self) -> bool:
        return self.state == "verified" and bool(self.changed)

    @property
    def holds_good(self) -> bool:
        return self.state == "verified" and not self.changed

    @property
    def takes_verification(self) -> bool:
        """A task that someone failed by hand needs more work, whatever its command says."""
        return self.state in ("done", "verified") or (self.state == "failed" and not self.reason)

    def record(self, verification: Verification) -> None:
        self.state = "verified" if verification.passed else "failed"
        self.verification, self.changed, self.unproven = verification, [], ""


class Stray(NamedTuple):
    path: str
    event_index: int  # of the tool call that made the change


@dataclass
class Board:
    goal: str
    root: str  # the work tree
    folder: str  # absolute; paths and verify commands start here
    file: str
    tasks: dict[str, Task]
    proposed_at: int
    approved: bool = False
    # The files of running tasks that a revision dropped. They bind until the user has approved it.
    left_running: list[str] = field(default_factory=list)
    strays: list[Stray] = field(default_factory=list)
    is_set_aside: bool = False  # at this stop, where the agent has only answered a question

    @property
    def running(self) -> list[Task]:
        return [task for task in self.tasks.values() if task.state == "running"]

    @property
    def is_finished(self) -> bool:
        return self.approved and all(task.holds_good for task in self.tasks.values())

    @property
    def is_fenced(self) -> bool:
        return bool(self.running or self.left_running)

    def path_of(self, file: str) -> str | None:
        """An absolute file from the plan's folder; None outside its work tree, where no plan has a say."""
        if not holds(self.root.rstrip("/"), file):
            return None
        return posixpath.relpath(posixpath.join("/", file), posixpath.join("/", self.folder))

    def may_change(self, path: str) -> bool:
        """``path`` is from the plan's folder."""
        owned = [*self.left_running, *(one for task in self.running for one in task.paths)]
        return not self.is_fenced or path == self.file or any(holds(one, path) for one in owned)


def declared(events: Iterable[Event]) -> Board | None:
    """The board without what only the evidence shows. It is right about which tasks are running."""
    board = None
    for index, event in enumerate(events):
        board = apply(board, index, event)
    return board


def is_unfinished(plan_events: Sequence[Event]) -> bool:
    """Whether a session has a plan that is neither finished, abandoned nor taken over."""
    last = plan_events[-1] if plan_events else None
    if last is None or (last["kind"] == "plan" and last.get("action") == "finished"):
        return False
    return declared(plan_events) is not None


def apply(board: Board | None, index: int, event: Event) -> Board | None:
    """Captures are untrusted, so an event that makes no sense changes nothing."""
    if event["kind"] != "plan" or not isinstance(data := event.get("data"), dict):
        return board
    action = event.get("action")
    try:
        if action == "propose":
            return _revised(board, _new_board(index, event.get("root", ""), data))
        if action == "adopt":
            return _adopted(_new_board(index, event.get("root", ""), data), data)
        if board is None or action in ("abandon", "moved"):
            return None
        if action == "approve":
            board.approved, board.left_running = True, []
        elif task := board.tasks.get(_text(data, "task")):
            _move(board, task, str(action), data, index)
    except Problem:
        pass
    return board


def snapshot(task: Task) -> Json:
    """What a session that takes the plan over needs to know of a task."""
    found: Json = {"state": task.state, "reason": task.reason, "paths": task.widened, "changed": task.changed}
    if seen := task.verification:
        found.update(passed=seen.passed, reported=seen.reported, by=seen.by, output=seen.output)
    return found


def _new_board(index: int, root: str, data: Json) -> Board:
    plan = parse_plan(data.get("plan"))
    folder = posixpath.normpath(posixpath.join(root, _text(data, "folder")))
    return Board(plan.goal, root, folder, _text(data, "file"), {t.id: Task(t) for t in plan.tasks}, index)


def _revised(old: Board | None, new: Board) -> Board:
    """Tasks that a revision leaves as they were keep their progress."""
    if old and old.folder == new.folder:
        new.left_running = old.left_running
        for id, task in old.tasks.items():
            if id in new.tasks and new.tasks[id].spec == task.spec:
                new.tasks[id] = task
            elif task.state == "running":
                new.left_running += task.paths
    return new


def _adopted(board: Board, data: Json) -> Board:
    board.approved = data.get("approved") is True
    states = data.get("tasks")
    for id, task in board.tasks.items():
        found = states.get(id) if isinstance(states, dict) else None
        if isinstance(found, dict) and found.get("state") in STATES:
            if "passed" in found:
                task.record(_verification(found, found.get("reported") is not False, board.proposed_at))
            task.state, task.reason = found["state"], _text(found, "reason")
            task.widened = [project_path(path) for path in _texts(found, "paths")]
            task.changed = _texts(found, "changed")
    return board


def _move(board: Board, task: Task, action: str, data: Json, index: int) -> None:
    if action in ("start", "widen") and not board.approved:
        return
    if action == "widen":
        task.widened += [project_path(path) for path in _texts(data, "paths")]
    elif action == "report" and task.takes_verification:
        task.record(_verification(data, True, index))
    elif action in _STATE_AFTER:
        task.state, task.verification, task.changed, task.unproven = _STATE_AFTER[action], None, [], ""
        task.reason = (_text(data, "reason") or "no reason given") if action in ("fail", "block") else ""


def _verification(data: Json, reported: bool, index: int) -> Verification:
    return Verification(data.get("passed") is True, reported, _text(data, "by"), _text(data, "output"), index)


def _text(data: Json, name: str) -> str:
    value = data.get(name)
    return value if isinstance(value, str) else ""


def _texts(data: Json, name: str) -> list[str]:
    value: Any = data.get(name)
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []
