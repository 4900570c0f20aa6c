"""`realitycheck init`: never asks, and changes nothing when run again."""

import argparse
import os
from pathlib import Path

from realitycheck.config.load import load_config
from realitycheck.hosts import HOSTS
from realitycheck.hosts.setup import wiring
from realitycheck.hosts.setup.site import SCOPES, Site, installer
from realitycheck.judge.backends import choose
from realitycheck.text import plain

_REACH = {
    "local": "for you, in this project",
    "project": "for this project. Commit its files to share it",
    "user": "for all your projects",
}


def add_host_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", choices=HOSTS, default="claude", help="the coding agent (default: claude)")


def configure(parser: argparse.ArgumentParser) -> None:
    add_host_option(parser)
    parser.add_argument(
        "--scope",
        choices=SCOPES,
        default="local",
        help="local: you, in this project, unseen by git (default); project: files to commit; "
        "user: all your projects",
    )


def list_changes(site: Site, changed: list[Path]) -> None:
    for path in changed:
        shown = path.relative_to(site.cwd) if path.is_relative_to(site.cwd) else path
        print(plain(f"  {'wrote  ' if path.exists() else 'removed'} {shown}"))


def run(args: argparse.Namespace) -> int:
    host, site = installer(args.host), Site.at(os.getcwd(), os.environ, args.scope)
    if wiring.is_users_own(host, site):
        site = site.in_scope("user")
    wiring.install(host, site)
    changed = site.edits.apply()
    print(
        plain(
            f"realitycheck is {'now' if changed else 'already'} set up in {host.TITLE} {_REACH[site.scope]}."
        )
    )
    list_changes(site, changed)

    config = load_config(str(site.root), os.environ, str(site.cwd))
    choice = choose(config.values["judge"], os.environ, args.host)
    judge = (
        f"Only the rules apply. {choice.why_off}"
        if choice.why_off
        else f"Judge: {choice.name}. {choice.payer}"
    )
    for paragraph in (judge, *site.notes, *config.problems):
        print(f"\n{plain(paragraph)}")
    print(f"\nStart a new {host.TITLE} session to use it. `realitycheck doctor` checks the set-up.")
    return 0
