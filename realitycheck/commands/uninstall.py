"""`realitycheck uninstall`: takes out our entries, and leaves the config and the ledger."""

import argparse
import contextlib
import os
from pathlib import Path

from realitycheck.commands.init import add_host_option, list_changes
from realitycheck.hosts import HOSTS
from realitycheck.hosts.setup import wiring
from realitycheck.hosts.setup.site import SCOPES, Site, installer
from realitycheck.text import plain


def configure(parser: argparse.ArgumentParser) -> None:
    add_host_option(parser)
    parser.add_argument(
        "--scope",
        choices=SCOPES,
        help="the set-up to remove (default: this project's, local and shared; if it has none, the user's)",
    )


def run(args: argparse.Namespace) -> int:
    host, site = installer(args.host), Site.at(os.getcwd(), os.environ)
    for scope in [args.scope] if args.scope else SCOPES:
        if args.scope or scope != "user" or not site.edits.pending():
            wiring.uninstall(host, site.in_scope(scope))
    changed = site.edits.apply()
    _remove_emptied_folders(changed)
    print(f"Removed realitycheck from {host.TITLE}." if changed else f"Nothing to remove from {host.TITLE}.")
    list_changes(site, changed)
    for other in map(installer, HOSTS):
        for path in wiring.wired_files(other, site):
            fix = wiring.how_to_remove(other, site, path)
            print(plain(f"{other.TITLE} still runs the gate from {path}. {fix}"))
    return 0


def _remove_emptied_folders(changed: list[Path]) -> None:
    host_folders = {f".{host}" for host in HOSTS}
    folders = {
        folder for path in changed for folder in path.parents[:2] if host_folders & set(folder.parts[-2:])
    }
    for folder in sorted(folders, reverse=True):
        with contextlib.suppress(OSError):  # it holds something else
            folder.rmdir()
