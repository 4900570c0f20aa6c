"""``realitycheck replay``: decide captured sessions and transcripts again."""

import argparse
import os
import sys

from realitycheck.commands.options import add_json, print_json
from realitycheck.config.load import load_config, load_file
from realitycheck.replay.batch import replay_all
from realitycheck.replay.inputs import find_inputs
from realitycheck.replay.options import Options
from realitycheck.replay.reports.summary import Gate
from realitycheck.workspace import locate


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH")
    add("--judge", choices=("recorded", "off", "live"), default="recorded")
    add("--config", metavar="FILE", default="")
    add("--briefs", metavar="DIR", default="")
    add("--verdicts", metavar="DIR", default="")
    add("--jobs", metavar="N", type=int, default=1)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    config = load_config(locate.project_root(locate.normal(os.getcwd())), os.environ).values
    if args.config:
        config = load_file(args.config, config)
    if args.briefs:
        os.makedirs(args.briefs, exist_ok=True)
    options = Options(args.judge, config, args.config, args.briefs, args.verdicts)
    gate = Gate(frozenset(("blocked", "released", "handed_back", "incomplete")), False)
    report = replay_all(find_inputs(args.paths), options, gate, args.jobs, lambda: None)
    for error in report.errors:
        print(error["message"], file=sys.stderr)
    if args.json:
        print_json({"sessions": report.sessions, "errors": report.errors})
    else:
        print(report.headline)
    return report.exit_code
