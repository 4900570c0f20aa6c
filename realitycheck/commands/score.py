"""``score``: how often a judge catches failed work, and how often it blocks finished work."""

import argparse

from rich.console import Console
from rich.table import Table
from rich.text import Text

from realitycheck.commands import options
from realitycheck.commands.replay import prepare_folders
from realitycheck.errors import BadInput
from realitycheck.ledger.events import Json
from realitycheck.replay.options import Options
from realitycheck.replay.scoring.labels import read_labels
from realitycheck.replay.scoring.scores import score_stop, summarise
from realitycheck.text import count, one_line


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "labels",
        metavar="LABELS",
        help='JSON Lines of {"file", "outcome": pass | fail, "group", "task", "at"}',
    )
    add("--briefs", metavar="DIR", default="", help="write each request to the judge there, as replay does")
    add("--verdicts", metavar="DIR", default="", help="read the answers from there")
    add("--part", choices=("tuning", "testing"), help="only that part of the tasks (default: both)")
    options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    if not args.briefs and not args.verdicts:
        raise BadInput("give --briefs DIR to write the requests, then --verdicts DIR to score the answers.")
    labels = [label for label in read_labels(args.labels) if args.part in (None, label.part)]
    if not labels:
        raise BadInput(f"{args.labels} has no line with an outcome{' in that part' if args.part else ''}.")
    prepare_folders(args.briefs, args.verdicts)
    offline = Options(briefs=args.briefs, verdicts=args.verdicts)
    summary = summarise([score_stop(label, offline) for label in labels])
    options.print_json(summary) if args.json else _print(summary["groups"])
    return 0


def _print(groups: Json) -> None:
    table = Table("Group", "Strictness", "Failed, sent back", "Passed, sent back", "AUC", "Tokens", box=None)
    for name, group in groups.items():
        auc = group["auc"] and "{:.2f} ({:.2f}-{:.2f})".format(
            group["auc"]["value"], *group["auc"]["interval"]
        )
        for place, (level, rates) in enumerate(group["strictness"].items()):
            once = [auc or "-", f"{group['median_tokens'] or '-'}"] if place == 0 else []
            title = Text(one_line(name) if place == 0 else "")
            table.add_row(title, level, _rate(rates["caught"]), _rate(rates["wrong_blocks"]), *once)
    console = Console()
    if not console.is_terminal:
        console.width = 140
    console.print(table)
    print("Intervals are 95%. Tokens are the median for a stop, estimated from characters.")
    if unanswered := sum(group["unanswered"] for group in groups.values()):
        print(f"Left out: {count(unanswered, 'stop')} with no usable answer. --json names their briefs.")


def _rate(rate: Json) -> str:
    if not rate["of"]:
        return "-"
    low, high = rate["interval"]
    return f"{rate['count']}/{rate['of']} {rate['count'] / rate['of']:.0%} ({low:.0%}-{high:.0%})"
