"""``pause``: the gate stops judging a session. It goes on recording, so the evidence stays true."""

import argparse

from realitycheck.commands import options
from realitycheck.live.session import Session


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_session(parser)


def run(args: argparse.Namespace) -> int:
    options.require_user("pause the gate")
    print(pause(options.session_of(args)))
    return 0


def pause(session: Session) -> str:
    session.append({"kind": "control", "action": "pause"})
    return "The gate is paused for this session. Stops are not judged until you resume it."
