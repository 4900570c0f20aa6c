"""`realitycheck doctor`: everything that can keep the gate from working, each with its fix."""

import argparse
import os

from realitycheck.config.load import DEFAULT, Loaded, load_config
from realitycheck.config.schema import JudgeConfig
from realitycheck.hosts import HOSTS
from realitycheck.hosts.setup import wiring
from realitycheck.hosts.setup.site import Checkup, Site, installer
from realitycheck.judge.backends import choose
from realitycheck.judge.model import JudgeError
from realitycheck.live import health
from realitycheck.text import count, plain


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host", choices=HOSTS, help="the coding agent (default: each one that is set up, else claude)"
    )
    parser.add_argument("--judge", action="store_true", help="also make one small live call to the judge")


def run(args: argparse.Namespace) -> int:
    cwd = os.getcwd()
    site = Site.at(cwd, os.environ)
    config = load_config(str(site.root), os.environ, cwd)
    judge = config.values["judge"]
    wired = [host for host in HOSTS if wiring.wired_files(installer(host), site)]
    hosts = [args.host] if args.host else wired or ["claude"]

    problems = _show("Config", _config_checkup(config))
    problems += _show("Git and the ledger", Checkup(health.describe(cwd), [], health.ledger_problems(cwd)))
    for host in map(installer, hosts):
        problems += _show(host.TITLE, wiring.examine(host, site, judge["timeout_seconds"]))
    problems += _show("Judge", _judge_checkup(judge, hosts, live=args.judge))
    print(f"{count(problems, 'problem')}." if problems else "No problems.")
    return 1 if problems else 0


def _show(title: str, checkup: Checkup) -> int:
    print(title)
    for label, lines in (("ok", checkup.healthy), ("note", checkup.notices), ("problem", checkup.problems)):
        for line in lines:
            print(f"  {label:8}{plain(line)}")
    print(flush=True)
    return len(checkup.problems)


def _config_checkup(config: Loaded) -> Checkup:
    origins = [origin for origin in dict.fromkeys(config.origins.values()) if origin != DEFAULT]
    healthy = f"Settings come from {', '.join(origins)}." if origins else "Every setting is at its default."
    notices = list(config.notices)
    if (mode := config.values["mode"]) != "block":
        notices.append(f"mode is {mode} (from {config.origins['mode']}), so nothing is ever sent back.")
    return Checkup([healthy], notices, config.problems)


def _judge_checkup(judge: JudgeConfig, hosts: list[str], *, live: bool) -> Checkup:
    checkup = Checkup([], [], [])
    choices = [choose(judge, os.environ, host) for host in hosts]
    for choice in {(choice.name, choice.payer, choice.why_off): choice for choice in choices}.values():
        if choice.why_off:
            # The rules alone are a set-up that works, but a judge that the user asked for must work too.
            expected = live or choice.name != "off" or judge["backend"] not in ("auto", "off")
            (checkup.problems if expected else checkup.notices).append(
                f"Only the rules apply. {choice.why_off}"
            )
            continue
        checkup.healthy.append(f"The backend is {choice.name}. {choice.payer}")
        if not live:
            checkup.notices.append("It was not called. `realitycheck doctor --judge` makes one small call.")
            continue
        from realitycheck.judge.probe import probe

        try:
            checkup.healthy.append(probe(choice, judge["timeout_seconds"]))
        except JudgeError as error:
            checkup.problems.append(str(error))
    return checkup
