"""What ``plan``, ``task`` and ``assume`` share: actions under a verb, and working without hooks."""

import argparse
import os
from typing import Protocol

from realitycheck.commands import options
from realitycheck.hosts import AGENT_SHELL_VARIABLES
from realitycheck.live import caller
from realitycheck.live.session import Session


class AddAction(Protocol):
    def __call__(self, name: str, summary: str, has_json: bool = False) -> argparse.ArgumentParser: ...


def actions(parser: argparse.ArgumentParser, default: str) -> AddAction:
    """--session and --json may come before the action or after it."""
    options.add_session(parser)
    options.add_json(parser)
    parser.set_defaults(action=default)
    group = parser.add_subparsers(metavar="ACTION")

    def add(name: str, summary: str, has_json: bool = False) -> argparse.ArgumentParser:
        action = group.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        action.add_argument("--session", metavar="ID", default=argparse.SUPPRESS, help="the session")
        if has_json:
            action.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print JSON")
        action.set_defaults(action=name)
        return action

    return add


def session_of(args: argparse.Namespace) -> Session:
    with caller.saving():
        return caller.find_or_begin(args.session, os.getcwd(), os.environ)


def is_agents_shell() -> bool:
    return any(os.environ.get(name) for name in AGENT_SHELL_VARIABLES)
