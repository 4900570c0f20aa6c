"""Options that several verbs share."""

import argparse
import json
import os

from realitycheck.errors import Refusal
from realitycheck.hosts import AGENT_SHELL_VARIABLES
from realitycheck.live.find import find_session
from realitycheck.live.session import Session


def add_session(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--session",
        metavar="ID",
        help="the session, or the start of its id (default: the host's, else the latest in this work tree)",
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def session_of(args: argparse.Namespace) -> Session:
    return find_session(args.session, os.getcwd(), os.environ)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def require_user(action: str) -> None:
    if any(os.environ.get(name) for name in AGENT_SHELL_VARIABLES):
        raise Refusal(
            f"only the user may {action}, and this is an agent's shell. "
            "Use the /realitycheck command, or a terminal of your own."
        )
