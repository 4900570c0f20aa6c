"""``plan``: propose, approve, inspect, take over or abandon a task plan."""

import argparse
import json
import os
import sys
import tomllib

from realitycheck.commands import ledger_options, options
from realitycheck.errors import BadInput
from realitycheck.live import plans
from realitycheck.live.find import find_session
from realitycheck.live.session import Session
from realitycheck.plan import wording
from realitycheck.text import decode, one_line

MAX_FILE_BYTES = 1_000_000


def configure(parser: argparse.ArgumentParser) -> None:
    add = ledger_options.actions(parser, default="show")
    add("propose", "put a plan before the user").add_argument(
        "file", metavar="FILE", help="TOML or JSON; - reads standard input"
    )
    add("approve", "approve the proposed plan (the user only)")
    add("show", "each task, its state and its evidence", has_json=True)
    add("adopt", "take over another session's unfinished plan").add_argument(
        "--from", dest="source", metavar="ID", help="that session (default: the latest that has one)"
    )
    add("abandon", "give the plan up (the user only)")


def run(args: argparse.Namespace) -> int:
    if args.action in ("approve", "abandon"):
        options.require_user(f"{args.action} a plan")
    document = read_plan(args.file) if args.action == "propose" else None
    session = ledger_options.session_of(args)
    if args.action == "propose":
        print(wording.render(plans.propose(session, document, "" if args.file == "-" else args.file)))
    elif args.action == "adopt":
        source = find_session(args.source, os.getcwd(), os.environ) if args.source else None
        print(adopt(session, source, by_user=not ledger_options.is_agents_shell()))
    elif args.action == "show" and args.json:
        options.print_json(wording.as_json(plans.current(session)))
    else:
        print({"show": show, "approve": approve, "abandon": abandon}[args.action](session))
    return 0


def show(session: Session) -> str:
    board = plans.current(session)
    return wording.render(board) if board else f"realitycheck: {plans.no_plan(session)}"


def approve(session: Session) -> str:
    return f"{wording.render(plans.approve(session))}\nApproved. Tell the agent to go on."


def abandon(session: Session) -> str:
    return f"Abandoned the plan: {one_line(plans.abandon(session).goal)}\nIts changes stay as they are."


def adopt(session: Session, source: Session | None, by_user: bool) -> str:
    return f"This session has taken the plan over.\n{wording.render(plans.adopt(session, source, by_user))}"


def read_plan(path: str) -> object:
    name = "the plan" if path == "-" else one_line(path, 300)
    if path == "-":
        data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    elif os.path.exists(path) and not os.path.isdir(path):
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    else:
        raise BadInput(f"{name} is not a file. Give a plan in TOML or JSON.")
    if len(data) > MAX_FILE_BYTES:
        raise BadInput(f"{name} is over the limit of {MAX_FILE_BYTES // 1_000_000} MB. Split the plan.")
    text = decode(data).replace("\r\n", "\n").replace("\r", "\n").rstrip()
    if not text:
        raise BadInput(f"{name} is empty. Give a goal and tasks, in TOML or JSON.")
    is_json = text.lstrip().startswith("{") or path.lower().endswith(".json")
    try:
        return json.loads(text) if is_json else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        form = "JSON" if is_json else "TOML"
        raise BadInput(f"{name} is not valid {form}: {one_line(str(error))}. Correct it.") from None
