"""A plan as text and as JSON."""

from collections.abc import Sequence

from realitycheck.ledger.events import Json
from realitycheck.plan import moves
from realitycheck.plan.tasks import Board, Task
from realitycheck.text import count, one_line, plain

_NAMES_SHOWN = 5


def as_json(board: Board | None) -> Json:
    return {
        "goal": board.goal if board else None,
        "approved": bool(board and board.approved),
        "tasks": [task_json(task) for task in board.tasks.values()] if board else [],
        "strays": [stray.path for stray in board.strays] if board else [],
    }


def task_json(task: Task) -> Json:
    seen = task.verification
    return {
        **task.spec._asdict(),
        "owns": task.paths,
        "widened": task.widened,
        "state": task.state,
        "stale": task.stale,
        "reason": task.reason,
        "verification": seen
        and {"passed": seen.passed, "reported": seen.reported, "by": seen.by, "output": seen.output},
    }


def status(task: Task) -> str:
    """A task's state with its grounds, in words that finish "Task x is …"."""
    seen = task.verification
    if task.reason:
        return f"{task.state}: {one_line(task.reason, 300)}"
    grounds = ""
    if seen:
        by = one_line(seen.by, 70)
        grounds = f" (reported by {by}, not observed)" if seen.reported else f" (observed, run by {by})"
    state = f"STALE: {names(task.changed)} changed after it was verified" if task.stale else task.state
    unproven = task.unproven and not task.holds_good
    return state + grounds + (f"; the last run proved nothing, as {task.unproven}" if unproven else "")


def line(task: Task) -> str:
    return f"Task {task.id} is {status(task)}"


def next_step(task: Task) -> str:
    verify = f"`{one_line(task.spec.verify, 300)}`"
    if task.state == "running":
        return f"Finish it, mark it done (`realitycheck task done {task.id}`), and run {verify}."
    if task.state == "done" or task.stale:
        return f"Run {verify}."
    return f"Start it (`realitycheck task start {task.id}`), do the work, mark it done, and run {verify}."


def card(task: Task) -> list[str]:
    """Nothing is cut here: this is what the user approves."""
    title = "" if task.spec.title == task.id else f" {_whole(task.spec.title)}"
    lines = [f"{task.id}:{title}", f"  state    {status(task)}"]
    lines.append(f"  owns     {_whole(', '.join(task.spec.owns)) or 'no files'}")
    if task.widened:
        lines.append(f"  widened  {_whole(', '.join(task.widened))}")
    if task.spec.depends:
        lines.append(f"  depends  {', '.join(task.spec.depends)}")
    return [*lines, f"  verify   {_whole(task.spec.verify)}"]


def heading(board: Board) -> str:
    verified = sum(task.holds_good for task in board.tasks.values())
    approval = "approved" if board.approved else "waiting for approval"
    progress = f"{verified} of {count(len(board.tasks), 'task')} verified"
    return f"Plan: {_whole(board.goal)} ({approval}; {progress})"


def render(board: Board) -> str:
    lines = [heading(board)]
    if board.folder != board.root:
        lines.append(f"Paths and commands start in {_whole(board.folder)}")
    lines += [text for task in board.tasks.values() for text in card(task)]
    return "\n".join([*lines, *stray_lines(board), *([] if board.approved else [moves.NEEDS_APPROVAL])])


def render_next(board: Board) -> str:
    if not board.approved:
        return f"No task can start: the plan is not approved. {moves.NEEDS_APPROVAL}"
    if board.is_finished:
        return "Every task is verified."
    batch = moves.next_batch(board)
    lines = ["These can start now, in parallel:" if batch else "No task can start now."]
    lines += [text for task in batch for text in card(task)]
    for task in board.tasks.values():
        if task.state == "done" or task.stale:
            lines.append(f"{line(task)}. {next_step(task)}")
        elif task.state in ("running", "blocked"):
            lines.append(line(task))
    return "\n".join(lines)


def stray_lines(board: Board) -> list[str]:
    paths = [stray.path for stray in board.strays]
    return [f"Changed outside the running tasks' files: {names(paths)}"] if paths else []


def caveats(board: Board) -> list[str]:
    """What the user should know of a plan before they rely on it."""
    lines = [] if board.approved else [f"The plan is not approved: {one_line(board.goal)}"]
    if unverified := [task.id for task in moves.open_tasks(board)]:
        lines.append(f"Tasks that are unverified or stale: {names(unverified)}")
    for task in board.tasks.values():
        if task.state == "blocked" or (task.verification and task.verification.reported):
            lines.append(line(task))
        if task.widened:
            lines.append(f"Task {task.id} was widened to {names(task.widened)}")
    return [*stray_lines(board), *lines]


def names(paths: Sequence[str]) -> str:
    more = f" and {len(paths) - _NAMES_SHOWN} more" if len(paths) > _NAMES_SHOWN else ""
    return ", ".join(one_line(path, 100) for path in paths[:_NAMES_SHOWN]) + more


def _whole(text: str) -> str:
    return plain(text).replace("\n", "\n           ")
