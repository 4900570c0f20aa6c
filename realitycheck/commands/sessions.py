"""``sessions``: the sessions recorded in this work tree, the latest first."""

import argparse
import os
from datetime import datetime

from realitycheck.commands import options
from realitycheck.ledger.events import Json
from realitycheck.live.find import sessions_here
from realitycheck.live.session import Session
from realitycheck.text import one_line


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    rows = [_row(session) for session in sessions_here(os.getcwd(), os.environ)]
    if args.json:
        options.print_json(rows)
    elif not rows:
        print("No session is recorded here yet.")
    else:
        for row in rows:
            when, outcome = row["updated"][:16].replace("T", " "), row["outcome"] or "-"
            print(f"{one_line(row['session'])}  {when}  {row['host']:<6}  {outcome:<11}  {row['prompt']}")
    return 0


def _row(session: Session) -> Json:
    decision = session.ledger.last_event(session.id, "decision")
    prompt = session.ledger.last_event(session.id, "prompt")
    return {
        "session": session.id,
        "host": session.row.host,
        "updated": datetime.fromtimestamp(session.row.updated).astimezone().isoformat(timespec="seconds"),
        "outcome": decision["outcome"] if decision else None,
        "prompt": one_line(prompt["text"], 60) if prompt else "",
    }
