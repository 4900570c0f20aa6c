"""``task``: move the tasks of an approved plan. No command of the plan's is ever run here."""

import argparse

from realitycheck.commands import ledger_options, options
from realitycheck.live import caller, plans
from realitycheck.live.session import Session
from realitycheck.plan import moves, wording


def configure(parser: argparse.ArgumentParser) -> None:
    add = ledger_options.actions(parser, default="next")
    add("next", "the tasks that can start now, in parallel", has_json=True)

    def on_task(name: str, summary: str) -> argparse.ArgumentParser:
        action = add(name, summary)
        action.add_argument("id", metavar="ID", help="the task")
        return action

    on_task("start", "claim a task and its files")
    on_task("done", "say that a task is ready to be verified")
    for name, summary in (("fail", "say that a task's work is wrong"), ("block", "name a task's obstacle")):
        on_task(name, summary).add_argument("reason", metavar="REASON", nargs="+", help="why")
    verify = on_task("verify", "report the verify command's result, where no hooks can observe it")
    verify.add_argument("--exit-code", type=int, required=True, metavar="N", help="its exit status")
    verify.add_argument("--output", default="", metavar="TEXT", help="the end of what it printed")
    verify.add_argument("--agent", default="the agent", metavar="NAME", help="who ran it")
    on_task("widen", "give a running task more files").add_argument(
        "paths", metavar="PATH", nargs="+", help="files or directories, from the project's root"
    )


def run(args: argparse.Namespace) -> int:
    session = ledger_options.session_of(args)
    if args.action == "next" and args.json:
        options.print_json([wording.task_json(task) for task in moves.next_batch(plans.required(session))])
    elif args.action == "next":
        print(wording.render_next(plans.required(session)))
    elif args.action == "verify":
        print(verify(session, args.id, args.exit_code, args.output, args.agent))
    elif args.action == "widen":
        print(widen(session, args.id, args.paths))
    else:
        print(move(session, args.id, args.action, " ".join(getattr(args, "reason", []))))
    return 0


def move(session: Session, id: str, action: str, reason: str = "") -> str:
    board, task = plans.move(session, id, action, reason)
    if action == "start":
        return "\n".join([f"Started {task.id}. Change only the files that it owns.", *wording.card(task)])
    lines = [wording.line(task)]
    if action == "done":
        seen = "the hooks see" if caller.is_at_work(session) else "`task verify` reports"
        lines += [f"It is verified once {seen} this pass: {task.spec.verify}", *wording.stray_lines(board)]
    return "\n".join(lines)


def verify(session: Session, id: str, exit_code: int, output: str, agent: str) -> str:
    return wording.line(plans.report(session, id, exit_code == 0, output, agent))


def widen(session: Session, id: str, paths: list[str]) -> str:
    return "\n".join(wording.card(plans.widen(session, id, paths)))
