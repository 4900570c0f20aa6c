"""Until the environment is ready. Recording needs only the standard library, so only judging is put off."""

from __future__ import annotations

import io
import json
import os
import sys
from contextlib import closing, redirect_stdout

from realitycheck.errors import Problem
from realitycheck.hosts.claude import plugin
from realitycheck.plugin import calls
from realitycheck.plugin.environment import PACKAGES, Environment


class _Missing:
    """An import hook that turns the want of a package into the reason for it."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment

    def find_spec(self, name: str, *_: object) -> None:
        if name in PACKAGES:
            raise Problem(self._environment.why_not_ready())


def do_without_packages(environment: Environment) -> None:
    sys.meta_path.append(_Missing(environment))


def answer(call: list[str], environment: Environment) -> int:
    if call == ["mcp"]:
        from realitycheck.plugin.mcp_relay import serve

        _start_build(environment)
        return serve(environment)
    do_without_packages(environment)
    match call:
        case ["hook", plugin.START | plugin.PROMPT | plugin.STOP as event]:
            if not calls.stands_down():
                _hook(event, environment)
            return 0
        case ["statusline", *_]:
            state = "set-up failed; stops are not judged" if environment.failure() else "setting up…"
            calls.say("" if plugin.shows_our_status_line(os.environ) else state)
            return 0
        case ["slash", *_]:
            _start_build(environment)
    return calls.answer(call)


def _start_build(environment: Environment, *, is_urgent: bool = False) -> str:
    """Returns why the environment is not ready."""
    try:
        environment.start_build(is_urgent=is_urgent)
    except OSError as error:
        return f"the plugin cannot set itself up ({error}). Check the permissions and free space there."
    return environment.why_not_ready()


def _hook(event: str, environment: Environment) -> None:
    from realitycheck.commands.hook import answer_stdin

    cause = _start_build(environment, is_urgent=event == plugin.START)
    if event == plugin.STOP:
        if _record_unjudged_stop(cause):
            print(plugin.with_notice("", f"realitycheck: not judged: {cause}"))
    elif event == plugin.START:
        with redirect_stdout(io.StringIO()) as reply:
            answer_stdin([])
        print(plugin.with_notice(reply.getvalue(), f"realitycheck: stops are not judged yet: {cause}"))
    else:
        answer_stdin([])


def _record_unjudged_stop(cause: str) -> bool:
    """Returns whether the user expects a judgement."""
    from realitycheck.hosts.claude import adapter
    from realitycheck.live import settings
    from realitycheck.live.failure import failed_decision
    from realitycheck.live.hook import open_session

    try:
        call = adapter.read(json.loads(sys.stdin.buffer.read()), os.environ)
        assert call
        session = open_session(call, "claude", os.environ)
        with closing(session.ledger):
            if settings.switches(session).get("mode") == "off":
                return False
            session.record(call.event)
            session.append(failed_decision(cause))
    except Exception:  # the stop goes unjudged either way, and the user must hear of it
        pass
    return True
