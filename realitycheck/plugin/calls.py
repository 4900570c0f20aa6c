"""What the launcher asks of any realitycheck, installed or bundled.

A plugin may be older or newer than the installed program, so a change here needs a new ``INTERFACE``.
"""

from __future__ import annotations

import os
import sys

from realitycheck.hosts.claude import plugin

INTERFACE = "realitycheck plugin interface 1"


def answer(arguments: list[str]) -> int:
    match arguments:
        case []:
            print(INTERFACE)
        case ["hook", _]:
            from realitycheck.commands.hook import answer_stdin

            return 0 if stands_down() else answer_stdin([])
        case ["statusline", "--session", session]:
            say(_line(session))
        case ["slash", "--session", session]:
            say(_slash(session))
        case _:
            print(f"realitycheck: not a call that the plugin makes: {arguments}", file=sys.stderr)
            return 1
    return 0


def stands_down() -> bool:
    """Whether init's hooks get this event too. If so, the payload is read, so that the host can write it."""
    from realitycheck.hosts.claude.overlap import init_hooks_present

    if not init_hooks_present(plugin.project(os.environ), os.environ):
        return False
    while sys.stdin.buffer.read(1 << 20):
        pass
    return True


def say(text: str) -> None:
    """The client puts the plugin's name before each answer, so a longer one starts on the next line."""
    text = text.removeprefix("realitycheck").lstrip(": ")
    sys.stdout.buffer.write((f"\n{text}" if "\n" in text else text).encode("utf-8", "replace"))


def _line(session: str) -> str:
    from realitycheck.commands.statusline import line
    from realitycheck.errors import Problem
    from realitycheck.live.find import find_session

    if plugin.shows_our_status_line(os.environ):
        return ""
    try:
        return line(find_session(session, plugin.project(os.environ), os.environ))
    except Problem:
        return ""
    except Exception:
        return "cannot read its ledger: run realitycheck doctor"


def _slash(session_id: str) -> str:
    from realitycheck import hosts
    from realitycheck.errors import Problem
    from realitycheck.live.session import Session
    from realitycheck.text import one_line, plain

    try:
        from realitycheck.commands import options, slash

        options.require_user("use the slash commands")
        typed, is_from_user = plugin.command(sys.stdin.buffer.read())
        if not is_from_user:
            return "Only the user may use this command, by typing it."
        name, arguments = hosts.own_command(typed) or ("realitycheck", "help")
        project = plugin.project(os.environ)
        session = Session.open(session_id, os.getcwd(), os.environ, project=project, host="claude")
        try:
            return plain(slash.answer(session, name, arguments))
        finally:
            session.ledger.close()
    except Problem as problem:
        return plain(str(problem))
    except Exception as error:
        return f"{type(error).__name__}: {one_line(str(error), 300)}. Run realitycheck doctor."
