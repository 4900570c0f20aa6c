"""``resume``: undo ``pause``."""

import argparse

from realitycheck.commands import options
from realitycheck.live.session import Session


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_session(parser)


def run(args: argparse.Namespace) -> int:
    print(resume(options.session_of(args)))
    return 0


def resume(session: Session) -> str:
    session.append({"kind": "control", "action": "resume"})
    return "The gate is on."
