"""Acts on a session's plan. Each move is checked and stored under one lock, so of two at once one loses."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from realitycheck.errors import Refusal
from realitycheck.evidence.timeline import relative
from realitycheck.ledger.events import Json
from realitycheck.ledger.redact import redact
from realitycheck.live import caller
from realitycheck.live.session import Session
from realitycheck.plan import moves, tasks, verify
from realitycheck.plan.board import OUTPUT_CHARACTERS, board_of
from realitycheck.plan.spec import MAX_CHARACTERS, Plan, holds, parse_plan, project_path, project_paths
from realitycheck.plan.tasks import Board, Task
from realitycheck.text import both_ends, one_line, plain
from realitycheck.workspace import locate


def current(session: Session) -> Board | None:
    if session.ledger.last_event(session.id, "plan") is None:
        return None
    session.look()
    board = board_of(session.evidence(os.environ))
    with suppress(sqlite3.OperationalError):  # a plan can be shown even if the ledger cannot be written
        note_progress(session, board)
    return board


def required(session: Session) -> Board:
    if board := current(session):
        return board
    raise Refusal(no_plan(session))


def no_plan(session: Session) -> str:
    if other := left_unfinished(session):
        return (
            f"this session has no plan, and session {one_line(other.id)} has an unfinished one. "
            "Adopt it to go on with it here, or name that session with --session."
        )
    return "this session has no plan. Propose one, or use /realitycheck-run."


def note_progress(session: Session, board: Board | None) -> None:
    """Keeps ``is_unfinished`` true to the evidence, which it does not read."""
    if board and board.is_finished != (session.ledger.last_event(session.id, "plan")["action"] == "finished"):
        _store(session, "finished" if board.is_finished else "reopened")


def propose(session: Session, document: object, file: str = "") -> Board:
    with caller.saving():
        root = caller.look(session)
        folder = session.row.project if locate.contains(root, session.row.project) else root
        plan = _usable(parse_plan(_with_local_paths(document, folder)), folder)
        with session.ledger.transaction():
            board = tasks.declared(session.ledger.events(session.id, "plan"))
            if not board or (board.folder, _plan_of(board)) != (folder, plan):
                source = relative(folder, locate.normal(file)) if file else ""
                place = {"folder": relative(root, folder), "file": source or ""}
                _store(session, "propose", root, plan=plan.as_json(), **place)
    return required(session)


def approve(session: Session) -> Board:
    with _locked(session) as board:
        if not board.approved:
            _store(session, "approve")
    return required(session)


def abandon(session: Session) -> Board:
    with _locked(session) as board:
        _store(session, "abandon")
    return board


def adopt(session: Session, source: Session | None, by_user: bool) -> Board:
    """Take over an unfinished plan, with its approval and its evidence."""
    if (own := current(session)) and not own.is_finished:
        raise Refusal("this session has an unfinished plan already. Finish it, or have the user abandon it.")
    source = source or left_unfinished(session)
    if source is None or source.id == session.id or source.ledger.folder != session.ledger.folder:
        raise Refusal("no other session in this work tree has an unfinished plan. Propose one.")
    # Otherwise an agent could shed its own plan onto a session that no hook watches.
    if not by_user and caller.is_at_work(source) and not caller.is_at_work(session):
        raise Refusal(
            f"session {one_line(source.id)} is still at work on its plan. Only the user may move it."
        )
    source = Session(session.ledger, source.row, session.cwd)
    with caller.saving():
        root = caller.look(session)
    with _locked(source) as board:
        if board.root != root:
            raise Refusal(f"that plan is for the work tree {one_line(board.root, 300)}. Adopt it from there.")
        states = {id: tasks.snapshot(task) for id, task in board.tasks.items()}
        place = {"folder": relative(root, board.folder), "file": board.file, "from": source.id}
        _store(source, "moved", to=session.id)
        _store(
            session,
            "adopt",
            root,
            plan=_plan_of(board).as_json(),
            approved=board.approved,
            tasks=states,
            **place,
        )
    return required(session)


def left_unfinished(session: Session) -> Session | None:
    """The most recently active other session of this work tree that has an unfinished plan."""
    for row in session.ledger.sessions():
        is_other = row.id != session.id and row.root == session.row.root
        if is_other and tasks.is_unfinished(session.ledger.events(row.id, "plan")):
            return Session(session.ledger, row, session.cwd)
    return None


def move(session: Session, id: str, action: str, reason: str = "") -> tuple[Board, Task]:
    """``action`` is start, done, fail or block."""
    reason = plain(reason).strip()
    if action in ("fail", "block") and not reason:
        raise Refusal(f"to {action} a task, give the reason.")
    if len(reason) > MAX_CHARACTERS:
        raise Refusal(f"the reason is over the limit of {MAX_CHARACTERS:,} characters. Shorten it.")
    with _locked(session) as board:
        task = moves.find_task(board, id)
        moves.check(board, task, action)
        _store(session, action, task=task.id, **({"reason": reason} if reason else {}))
        return board, _as_it_is(session, task)


def widen(session: Session, id: str, paths: Sequence[str]) -> Task:
    with _locked(session) as board:
        task = moves.find_task(board, id)
        moves.check(board, task, "widen")
        written = project_paths([_local(path, board.folder) for path in paths], "the list of paths")
        wanted = dict.fromkeys(_resolved(path, board.folder) for path in written)
        if new := [path for path in wanted if not any(holds(owned, path) for owned in task.paths)]:
            moves.check_widening(board, task, new)
            _store(session, "widen", task=task.id, paths=new)
        return _as_it_is(session, task)


def report(session: Session, id: str, passed: bool, output: str, by: str) -> Task:
    with _locked(session) as board:
        task = moves.find_task(board, id)
        if caller.is_at_work(session):
            raise Refusal(
                "hooks watch this session, so a result is observed and never reported. "
                f"Run `{one_line(task.spec.verify, 300)}`."
            )
        moves.check(board, task, "report")
        kept = both_ends(redact(plain(both_ends(output, 50 * OUTPUT_CHARACTERS)).strip()), OUTPUT_CHARACTERS)
        _store(session, "report", task=task.id, passed=passed, output=kept, by=one_line(by, 70))
        return _as_it_is(session, task)


@contextmanager
def _locked(session: Session) -> Iterator[Board]:
    with caller.saving():
        if session.ledger.last_event(session.id, "plan"):
            session.look()
        with session.ledger.transaction():
            board = board_of(session.evidence(os.environ))
            if board is None:
                raise Refusal(no_plan(session))
            yield board


def _as_it_is(session: Session, task: Task) -> Task:
    board = board_of(session.evidence(os.environ))
    assert board
    note_progress(session, board)
    return board.tasks[task.id]


def _store(session: Session, action: str, root: str = "", /, **data: object) -> None:
    if root:
        session.append({"kind": "plan", "action": action, "data": data, "root": root})
    else:
        session.append({"kind": "plan", "action": action, "data": data})


def _plan_of(board: Board) -> Plan:
    return Plan(board.goal, tuple(task.spec for task in board.tasks.values()))


def _with_local_paths(document: object, folder: str) -> object:
    """Agents like absolute paths, and one inside the project is as good as a relative one."""
    listed = document.get("tasks") if isinstance(document, dict) else None
    for task in listed if isinstance(listed, list) else ():
        if isinstance(task, dict) and isinstance(owns := task.get("owns"), list | str):
            paths = owns if isinstance(owns, list) else [owns]
            task["owns"] = [_local(path, folder) if isinstance(path, str) else path for path in paths]
    return document


def _local(path: str, folder: str) -> str:
    inner = relative(folder, locate.normal(plain(path))) if os.path.isabs(path) else None
    return path if inner is None else inner or "."


def _resolved(path: str, folder: str) -> str:
    """Edits are known by their real paths, so a task owns what its links lead to."""
    inner = relative(folder, locate.normal(os.path.join(folder, path)))
    if inner is None:
        raise Refusal(f"{one_line(path)} is a link that leads outside the project. Leave it out.")
    return project_path(inner)


def _usable(plan: Plan, folder: str) -> Plan:
    listed: list[Json] = []
    for task in plan.tasks:
        if why := verify.why_unusable(task.verify):
            raise Refusal(f"the verify command of task {task.id} {why}. Give one that fails on bad work.")
        if redact(task.verify) != task.verify:
            raise Refusal(f"the verify command of task {task.id} holds a secret. Read it from a variable.")
        owns = [_resolved(path, folder) for path in task.owns]
        listed.append(
            {**task._asdict(), "title": redact(task.title), "owns": owns, "depends": [*task.depends]}
        )
    return parse_plan({"goal": redact(plan.goal), "tasks": listed})
