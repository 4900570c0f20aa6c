"""A plan as it is written, and the reasons to refuse one."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from realitycheck.errors import BadInput, Refusal
from realitycheck.text import one_line, plain

MAX_TASKS = 200
MAX_PATHS = 200  # for each task
MAX_CHARACTERS = 2_000  # for any one text

_TASK_KEYS = ("id", "title", "owns", "depends", "verify")


class TaskSpec(NamedTuple):
    id: str
    title: str
    owns: tuple[str, ...]  # from the plan's folder; "." is all of it
    depends: tuple[str, ...]
    verify: str


class Plan(NamedTuple):
    goal: str
    tasks: tuple[TaskSpec, ...]

    def as_json(self) -> dict[str, Any]:
        tasks = [{**t._asdict(), "owns": list(t.owns), "depends": list(t.depends)} for t in self.tasks]
        return {"goal": self.goal, "tasks": tasks}


def parse_plan(document: object) -> Plan:
    fields = _table(document, ("goal", "tasks"), "the plan")
    listed = fields.get("tasks")
    if not isinstance(listed, list) or not listed:
        raise BadInput("the plan has no list of tasks. Give `tasks`, each with an id, owns and verify.")
    if len(listed) > MAX_TASKS:
        raise Refusal(f"the plan has {len(listed):,} tasks, and the limit is {MAX_TASKS}. Split it.")
    tasks = tuple(_task(item, number) for number, item in enumerate(listed, 1))
    _check_order(tasks)
    return Plan(_text(fields.get("goal"), "the plan's goal"), tasks)


def project_path(written: str) -> str:
    path = posixpath.normpath(written.replace("\\", "/"))
    if re.match(r"/|~/|~$|[A-Za-z]:|\.\./|\.\.$", path):
        raise Refusal(f"{one_line(written)} is outside the project. Give a path from the project's root.")
    if ".git" in path.lower().split("/"):
        raise Refusal(f"{one_line(written)} is git's own data, outside the project's files. Leave it out.")
    if "*" in path or "?" in path:
        raise Refusal(f"{one_line(written)} is a pattern. Name files, or a directory to own its contents.")
    return path


def project_paths(written: object, what: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(project_path, _texts(written, what))))


def holds(owned: str, path: str) -> bool:
    return owned == path or path.startswith(owned + "/") or (owned == "." and not path.startswith("../"))


def shared_path(ours: Sequence[str], theirs: Sequence[str]) -> str:
    """A path that both own, or "" if there is none."""
    for outer, inner in ((ours, theirs), (theirs, ours)):
        holders = _holders(tuple(inner))
        if shared := holders.keys() & outer:
            return holders[min(shared)]
    return ""


@lru_cache(maxsize=2 * MAX_TASKS)
def _holders(paths: tuple[str, ...]) -> dict[str, str]:
    """Each path and every directory above it, with one of the paths that it holds."""
    found: dict[str, str] = {}
    for path in paths:
        parts = path.split("/")
        found |= {"/".join(parts[:depth]) or ".": path for depth in range(len(parts) + 1)}
    return found


def _task(item: object, number: int) -> TaskSpec:
    fields = _table(item, _TASK_KEYS, f"task {number}")
    id = _text(fields.get("id"), f"the id of task {number}")
    if not re.fullmatch(r"\w[\w.:-]{0,63}", id):
        raise BadInput(f"{one_line(id, 70)!r} is no task id. Use up to 64 letters, digits, dots and dashes.")
    if "owns" not in fields:
        raise BadInput(f"task {id} does not say which files it owns. Add `owns`.")
    return TaskSpec(
        id,
        _text(fields.get("title") or id, f"the title of task {id}"),
        project_paths(fields["owns"], f"`owns` of task {id}"),
        tuple(dict.fromkeys(_texts(fields.get("depends") or [], f"`depends` of task {id}"))),
        _text(fields.get("verify"), f"the verify command of task {id}"),
    )


def _table(value: object, keys: Iterable[str], what: str) -> dict[str, object]:
    if not isinstance(value, dict):
        raise BadInput(f"{what} must be a table with {', '.join(keys)}.")
    fields = {str(key).strip().lower(): item for key, item in value.items()}
    for key in fields:
        if key not in keys:
            raise BadInput(f"{what} has an unknown key, {one_line(key, 40)!r}. Use {', '.join(keys)}.")
    return fields


def _text(value: object, what: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | None):
        raise BadInput(f"{what} must be text. Put it in quotes.")
    text = "" if value is None else str(value)
    if len(text) > MAX_CHARACTERS:
        raise Refusal(f"{what} is over the limit of {MAX_CHARACTERS:,} characters. Shorten it.")
    if not (text := plain(text).strip()):
        raise BadInput(f"{what} is missing. Add it.")
    return text


def _texts(value: object, what: str) -> list[str]:
    items = value if isinstance(value, list) else [value]
    if len(items) > MAX_PATHS:
        raise Refusal(f"{what} has {len(items):,} entries, and the limit is {MAX_PATHS}. Shorten it.")
    return [_text(item, f"an entry in {what}") for item in items]


def _check_order(tasks: Sequence[TaskSpec]) -> None:
    graph: dict[str, tuple[str, ...]] = {}
    for task in tasks:
        if task.id in graph:
            raise Refusal(f"the task id {task.id} is repeated. Give each task its own.")
        graph[task.id] = task.depends
    for task in tasks:
        for other in task.depends:
            if other not in graph:
                raise Refusal(f"task {task.id} depends on an unknown id, {one_line(other, 70)}. Correct it.")
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        cycle = " → ".join(reversed(error.args[1]))
        raise Refusal(f"the dependencies form a cycle: {cycle}. Remove one of them.") from None
