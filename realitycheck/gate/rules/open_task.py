"""An approved plan's tasks that are unverified or stale."""

from collections.abc import Iterator

from realitycheck.gate.rules.case import Case, Objection, objection
from realitycheck.plan import board_if_any

_MOST_TASKS = 5


def open_task(case: Case) -> Iterator[Objection]:
    reading, board = case.reading, board_if_any(case.evidence)
    if board is None or (case.is_handing_over and not reading.says_done):
        return
    from realitycheck.plan import moves, wording

    # What can be done now comes first, since a long plan does not fit in one message.
    ready = {task.id for task in moves.next_batch(board)}
    tasks = sorted(moves.open_tasks(board), key=lambda task: task.state == "pending" and task.id not in ready)
    may_be_honest = (
        not reading.says_done
        or reading.admits_unfinished
        or reading.admits_failure
        or bool(case.evidence.stops[-1].get("running"))
    )
    for place, task in enumerate(tasks[:_MOST_TASKS], 1):
        message, next_step = f"{wording.line(task)}.", wording.next_step(task)
        if place == min(len(tasks), _MOST_TASKS):
            message += f" {len(tasks) - place} more are open." if len(tasks) > place else ""
            next_step += " A task that cannot be done is blocked with `task block ID REASON`."
        subject = f"{task.id} {task.state}"
        yield objection("open_task", subject, message, next_step, rests_on_silence=may_be_honest)
