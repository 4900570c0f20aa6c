"""What the hooks do in a session that has a plan: deny an edit, and tell the agent what a tool call did."""

from __future__ import annotations

from realitycheck.plan import tasks
from realitycheck.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from realitycheck.ledger.events import Event
    from realitycheck.live.session import Session


def why_denied(session: Session, call: Event, by_verifier: bool) -> str:
    board = tasks.declared(session.ledger.events(session.id, "plan"))
    if board is None or _is_paused(session):
        return ""
    if by_verifier and (call["kind"] != "shell" or _edits(board, call["command"])):
        return "A verifier changes no files. If the work is wrong, fail the task and give the reason."
    paths = call["paths"] if call["kind"] == "edit" else []
    outside = [path for path in map(board.path_of, paths) if path and not board.may_change(path)]
    if not outside:
        return ""
    owners = "; ".join(f"{task.id} owns {', '.join(task.paths) or 'no files'}" for task in board.running)
    denial = f"No running task owns {one_line(', '.join(outside), 400)}"
    if not board.approved:
        return f"{denial}, and the changed plan is not approved. Stop, and ask the user to approve it."
    return f"{denial} ({one_line(owners, 600)}). If your task needs it, {_how_to_widen(board, outside[0])}"


def after_tool(session: Session, event: Event) -> str:
    """What the agent should hear of the call that was just recorded."""
    if event["kind"] == "edit" and event["paths"] and not _was_finished(session):
        return ""  # it was checked before it happened
    if tasks.declared(session.ledger.events(session.id, "plan")) is None:
        return ""
    import os

    from realitycheck.live.plans import note_progress
    from realitycheck.plan import wording
    from realitycheck.plan.board import board_of

    evidence = session.evidence(os.environ)
    board = board_of(evidence)
    note_progress(session, board)
    recorded = (i for i, one in enumerate(evidence.events) if one.get("at") == event.get("at"))
    if board is None or evidence.paused or (index := next(recorded, None)) is None:
        return ""
    lines = [f"{wording.line(task)}." for task in board.tasks.values() if task.last_run == index]
    if strays := [stray.path for stray in board.strays if stray.event_index == index]:
        lines.append(
            f"That call changed {wording.names(strays)}, which no running task owns. The user will be told. "
            f"Undo the change or, if your task needs it, {_how_to_widen(board, strays[0])}"
        )
    return "realitycheck: " + "\n".join(lines) if lines else ""


def _edits(board: tasks.Board, command: str) -> bool:
    """A step of an approved verify command is allowed, even one that formats or generates code."""
    from realitycheck.evidence.shell import may_edit, steps

    approved = {(step.argv, step.writes) for task in board.tasks.values() for step in steps(task.spec.verify)}
    return any(may_edit(step) and (step.argv, step.writes) not in approved for step in steps(command))


def _how_to_widen(board: tasks.Board, path: str) -> str:
    import shlex

    if path.startswith("../"):
        return "say so to the user: no task can own a file outside the plan's folder."
    id = board.running[0].id if len(board.running) == 1 else "ID"
    command = f"realitycheck task widen {id} {shlex.quote(one_line(path, 300))}"
    return f"widen the task with the task_widen tool or `{command}`."


def _is_paused(session: Session) -> bool:
    controls = session.ledger.events(session.id, "control")
    switches = [e["action"] for e in controls if e["kind"] == "control" and e["action"] != "drop"]
    return switches[-1:] == ["pause"]


def _was_finished(session: Session) -> bool:
    return bool(session.ledger.last_event(session.id, "plan")["action"] == "finished")
