"""Which tasks may move, and why the others may not."""

from collections.abc import Sequence

from realitycheck.errors import Refusal
from realitycheck.plan.spec import MAX_PATHS, shared_path
from realitycheck.plan.tasks import Board, Task
from realitycheck.text import one_line

NEEDS_APPROVAL = "The user approves it: /realitycheck approve, or `realitycheck plan approve` in a terminal."


def find_task(board: Board, id: str) -> Task:
    alike = (task for task in board.tasks.values() if task.id.casefold() == id.casefold())
    if task := board.tasks.get(id) or next(alike, None):
        return task
    raise Refusal(f"the plan has no task {one_line(id, 70)}. Its tasks: {one_line(', '.join(board.tasks))}.")


def next_batch(board: Board) -> list[Task]:
    """Tasks that can all start now, beside each other and those that are running."""
    batch: list[Task] = []
    for task in board.tasks.values() if board.approved else ():
        if task.state in ("pending", "failed") and not _in_the_way(board, task, [*board.running, *batch]):
            batch.append(task)
    return batch


def held_up(board: Board) -> set[str]:
    """The tasks that are blocked, and those that cannot start until one of them is verified."""
    stuck = {task.id for task in board.tasks.values() if task.state == "blocked"}
    waiting = [task for task in board.tasks.values() if task.state == "pending"]
    while more := {task.id for task in waiting if not stuck.isdisjoint(task.spec.depends)} - stuck:
        stuck |= more
    return stuck


def open_tasks(board: Board) -> list[Task]:
    """What the agent still answers for."""
    if not board.approved or board.is_set_aside:
        return []
    stuck = held_up(board)
    return [task for task in board.tasks.values() if not task.holds_good and task.id not in stuck]


def check(board: Board, task: Task, action: str) -> None:
    """Raises Refusal unless ``action`` may be taken on the task now."""
    if not board.approved and (action in ("start", "widen") or task.state == "pending"):
        raise Refusal(f"the plan is not approved. {NEEDS_APPROVAL}")
    if why := _why_not(board, task, action):
        raise Refusal(f"task {task.id} {why}")


def check_widening(board: Board, task: Task, paths: Sequence[str]) -> None:
    if "." in paths:
        raise Refusal("a task cannot be widened to the whole project. Propose a changed plan instead.")
    if len(task.paths) + len(paths) > MAX_PATHS:
        raise Refusal(f"a task owns at most {MAX_PATHS} paths. Give a directory instead.")
    for other in board.running:
        if other is not task and (path := shared_path(paths, other.paths)):
            raise Refusal(f"running task {other.id} owns {one_line(path)}. Wait until it is done.")


def _why_not(board: Board, task: Task, action: str) -> str:
    if action == "start" and task.state == "running":
        return "is already running."
    if action in ("start", "block") and task.holds_good:
        return "is verified. To reopen it, fail it with a reason."
    if action == "start":
        return _in_the_way(board, task, board.running)
    if action in ("done", "widen") and task.state != "running":
        return f"is {task.state}, not running. Start it first."
    if action == "fail" and task.state == "pending":
        return "has not been started. If it cannot be done, block it with a reason."
    if action == "report" and not task.takes_verification:
        return f"is {task.state}, and only a task that is done can be verified. Finish it first."
    return ""


def _in_the_way(board: Board, task: Task, running: Sequence[Task]) -> str:
    for id in task.spec.depends:
        if not (other := board.tasks[id]).holds_good:
            state = "STALE" if other.stale else other.state
            return f"depends on {id}, which is {state}. Have that verified first."
    for other in running:
        if path := shared_path(task.paths, other.paths):
            return f"and running task {other.id} both own {one_line(path)}. Wait until that one is done."
    return ""
