"""``assume``: claims that someone relies on, and the evidence for or against each."""

import argparse

from realitycheck.assumptions import wording
from realitycheck.commands import ledger_options, options
from realitycheck.errors import BadInput, Refusal
from realitycheck.live import assumptions
from realitycheck.live.session import Session
from realitycheck.text import count, one_line

HELP = f"""/assume add <claim> | <reference>   record a claim as UNVERIFIED; the reference is optional
/assume confirm <id> | <evidence>   it holds
/assume refute <id> | <evidence>    it does not
/assume reopen <id>                 clear its evidence and keep its history
/assume show <id>                   one claim in full, with its history
/assume list                        every claim; so does a bare /assume
/assume reset                       clear them all, and count from 1 again
/assume help                        this text
Only the first | separates. If the reference is a file, a change to it makes the evidence stale.
Limits: {assumptions.MAX_CLAIMS} claims, {assumptions.MAX_HISTORY} history entries each, \
{assumptions.MAX_CHARACTERS:,} characters for each text."""


def configure(parser: argparse.ArgumentParser) -> None:
    add = ledger_options.actions(parser, default="list")
    parser.set_defaults(words=[], agent=False)
    for name, summary, words in (
        ("add", "record a claim as UNVERIFIED", "'CLAIM | REFERENCE'; the reference is optional"),
        ("confirm", "record that a claim holds", "'ID | EVIDENCE'"),
        ("refute", "record that a claim does not hold", "'ID | EVIDENCE'"),
        ("reopen", "clear a claim's evidence and keep its history", "the claim's id"),
    ):
        action = add(name, summary)
        action.add_argument("words", metavar="TEXT", nargs="+", help=words)
        action.add_argument("--agent", action="store_true", help="mark it as an agent's, in any shell")
    add("show", "one claim in full", has_json=True).add_argument(
        "words", metavar="ID", nargs=1, help="its id"
    )
    add("list", "every claim", has_json=True)
    add("reset", "clear them all (the user only)")
    add("help", "how to use /assume")


def run(args: argparse.Namespace) -> int:
    if args.action == "reset":
        options.require_user("reset the assumptions")
    session, text = ledger_options.session_of(args), _as_typed(args.action, args.words)
    if args.json and args.action == "list":
        options.print_json([wording.as_json(one) for one in assumptions.current(session)])
    elif args.json and args.action == "show":
        options.print_json(wording.as_json(assumptions.find(assumptions.current(session), text)))
    else:
        by = "agent" if args.agent or ledger_options.is_agents_shell() else "user"
        print(act(session, args.action, text, by))
    return 0


def _as_typed(action: str, words: list[str]) -> str:
    """A shell would take a bare | for a pipe, so there the two parts may be separate arguments."""
    if len(words) < 2 or "|" in words[0] + words[1][:1]:
        return " ".join(words)
    is_quoted_claim = action == "add" and len(words) == 2 and " " in words[0].strip()
    separator = " | " if is_quoted_claim or action in ("confirm", "refute") else " "
    return words[0] + separator + " ".join(words[1:])


def answer(session: Session, typed: str) -> str:
    """What the user typed after /assume."""
    action, text = (*typed.split(None, 1), "", "")[:2]
    return act(session, action.lower() or "list", text, "user")


def act(session: Session, action: str, text: str, by: str) -> str:
    first, _, second = text.partition("|")
    if action in ("list", "reset") and text.strip():
        raise Refusal(f"{action} takes nothing after it, as it concerns every assumption. See /assume help.")
    match action:
        case "add":
            return f"Added {wording.line(assumptions.add(session, first, second, by))}"
        case "confirm" | "refute":
            return wording.listing([assumptions.update(session, action, first, second, by)])
        case "reopen":
            return wording.line(assumptions.update(session, action, text, "", by))
        case "show":
            return wording.in_full(assumptions.find(assumptions.current(session), text))
        case "list":
            return wording.listing(assumptions.current(session))
        case "reset":
            return f"Cleared {count(assumptions.reset(session), 'assumption')}. Ids start again at 1."
        case "help":
            return HELP
    raise BadInput(f"/assume has no {one_line(action, 40)!r}. It takes:\n{HELP}")
