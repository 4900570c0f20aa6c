"""``realitycheck export``: write a session as a capture that replays anywhere."""

import argparse
from pathlib import Path

from realitycheck.commands.options import add_session, session_of
from realitycheck.replay.capture.write import write_capture
from realitycheck.text import count, plain


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="FILE", required=True, help="where to write it; .gz compresses")
    add_session(parser)


def run(args: argparse.Namespace) -> int:
    session = session_of(args)
    events = session.events()
    write_capture(Path(args.out), session.id, session.row.host, events, session.contents)
    stops = count(sum(event["kind"] == "stop" for event in events), "stop")
    print(plain(f"Wrote session {session.id} to {args.out}: {count(len(events), 'event')}, {stops}."))
    print("It holds prompts, output and code. Secrets are masked by pattern, so read it before you share it.")
    return 0
