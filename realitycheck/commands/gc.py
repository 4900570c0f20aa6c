"""``gc``: delete idle sessions from the ledger, and give the space back."""

import argparse
import os
from contextlib import closing

from realitycheck.errors import BadInput
from realitycheck.ledger import database, store
from realitycheck.live import retention
from realitycheck.text import count, plain
from realitycheck.workspace import locate

_MOST_DAYS = 100_000


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--days",
        metavar="N",
        type=int,
        default=retention.DAYS,
        help="delete sessions idle for N days, unless a directive or a plan is open (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    if not 0 <= args.days <= _MOST_DAYS:
        raise BadInput(f"--days cannot be {args.days}. Give a number from 0 to {_MOST_DAYS:,}.")
    folder = locate.ledger_folders([os.getcwd()], os.environ)[0]
    if not store.exists(folder):
        print("Nothing is recorded here.")
        return 0
    path = os.path.join(folder, database.FILE_NAME)
    before = os.path.getsize(path)
    with closing(store.Ledger(folder)) as ledger:
        swept = retention.sweep(ledger, args.days)
        ledger.compact()
    print(f"Deleted {count(swept.deleted, 'session')} idle for {count(args.days, 'day')} or more.")
    if swept.unfinished:
        print(f"Kept {count(swept.unfinished, 'session')} with an open directive or an unfinished plan.")
    print(f"{plain(path)}: {before / 1e6:.1f} MB before, {os.path.getsize(path) / 1e6:.1f} MB now")
    return 0
