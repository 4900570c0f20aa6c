"""Finds the verb's module, and is the one place where an error becomes a message.

A verb's module has ``configure(parser)`` and ``run(args) -> int``. Only the chosen one is imported.
"""

import argparse
import importlib
import io
import os
import sqlite3
import sys
from collections.abc import Sequence

from realitycheck import __version__
from realitycheck.errors import Problem
from realitycheck.hosts import AGENT_SHELL_VARIABLES
from realitycheck.ledger.database import explain
from realitycheck.text import plain

VERBS = {
    "init": "add the hooks to a host's settings",
    "uninstall": "remove what init added",
    "doctor": "check the set-up, and give each problem's fix",
    "demo": "watch a scripted agent get sent back",
    "config": "show or change the settings",
    "status": "what was asked, what is open and what the judge has cost",
    "evidence": "which checks ran, and which edits came after them",
    "statusline": "the evidence as one line",
    "sessions": "list the recorded sessions",
    "pause": "switch the gate off for a session",
    "resume": "switch the gate back on",
    "drop": "stop holding the agent to a directive",
    "classify": "explain why a command does or does not count as a check",
    "export": "write a session as a capture",
    "replay": "decide captured sessions and transcripts again",
    "score": "measure a judge on sessions whose outcome is known",
    "plan": "propose, approve and inspect a task plan",
    "task": "work through the tasks of an approved plan",
    "assume": "record assumptions and their evidence",
    "gc": "delete old sessions from the ledger",
    "mcp": "serve the MCP tools on stdio",
    "hook": "answer one hook payload from stdin",
}


def build(verbs: Sequence[str]) -> argparse.ArgumentParser:
    """The parser, with the options of ``verbs`` filled in."""
    parser = argparse.ArgumentParser(
        prog="realitycheck",
        description="A Stop gate for coding agents: unfinished work goes back, with next steps.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"realitycheck {__version__}")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for verb, summary in VERBS.items():
        subparser = subparsers.add_parser(verb, help=summary, description=summary, allow_abbrev=False)
        if verb in verbs:
            module = importlib.import_module(f"realitycheck.commands.{verb}")
            module.configure(subparser)
            subparser.set_defaults(run=module.run)
    return parser


def dispatch(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    parser = build(arguments[:1])
    args, extra = parser.parse_known_args(arguments or ["--help"])
    if extra:
        advice = f". {args.advice_on_extra_words}" if "advice_on_extra_words" in args else ""
        parser.error(f"unrecognized arguments: {plain(' '.join(extra))}{advice}")
    try:
        code: int = args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # the reader, such as head, left
        return 0
    except (Problem, OSError) as problem:
        print(f"realitycheck: {plain(_explain(problem))}", file=sys.stderr)
        return problem.exit_code if isinstance(problem, Problem) else 2
    except sqlite3.Error as error:
        print(f"realitycheck: {plain(_explain(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return code


def _explain(error: BaseException) -> str:
    if _is_read_only(error.__cause__ or error) and any(map(os.environ.get, AGENT_SHELL_VARIABLES)):
        return (
            "nothing was saved: the ledger is read-only from this shell, as it is in an agent's sandbox. "
            "Use realitycheck's MCP tools, which run outside it."
        )
    return explain(error) if isinstance(error, sqlite3.Error) else str(error)


def _is_read_only(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_READONLY
