"""``mcp``: the agent's tools, on stdio."""

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> int:
    from realitycheck.commands.mcp_tools import server  # the SDK takes over a second to import

    server.run("stdio")
    return 0
