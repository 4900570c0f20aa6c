"""``drop``: the user withdraws a directive."""

import argparse
import os

from realitycheck.commands import options
from realitycheck.errors import Refusal
from realitycheck.live.session import Session
from realitycheck.text import one_line


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("number", metavar="N", type=int, help="the directive's number, as status shows it")
    options.add_session(parser)


def run(args: argparse.Namespace) -> int:
    options.require_user("drop a directive")
    print(drop(options.session_of(args), args.number))
    return 0


def drop(session: Session, number: int) -> str:
    directives = session.evidence(os.environ).directives.all
    if not 1 <= number <= len(directives):
        raise Refusal(f"there is no directive {number}; this session has {len(directives)}. See status.")
    session.append({"kind": "control", "action": "drop", "directive": number})
    return f"Dropped directive {number}: {one_line(directives[number - 1].text, 100)}"
