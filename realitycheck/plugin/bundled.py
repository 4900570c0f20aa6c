"""Runs realitycheck from the plugin's source, with the packages of the plugin's own environment."""

from __future__ import annotations

import os
import sys

from realitycheck import cli
from realitycheck.hosts.claude import plugin
from realitycheck.plugin import calls
from realitycheck.plugin.environment import START, Environment, replace


def main(arguments: list[str]) -> int:
    environment = Environment(os.environ[plugin.DATA_VARIABLE])
    if arguments[-1:] != ["--plugin"]:
        return _command_line(environment)
    call = arguments[:-1]
    if call == ["build"]:
        from realitycheck.plugin.build import build

        build(environment)
        return 0
    if call == ["hook", plugin.START]:
        _prepare_session(environment)
    if not environment.activate():
        from realitycheck.plugin import meanwhile

        return meanwhile.answer(call, environment)
    if call == ["mcp"]:
        from realitycheck.commands.parser import dispatch

        return dispatch(call)
    cli.collect_rarely()
    return cli.leave_quickly(calls.answer(call))


def _command_line(environment: Environment) -> int:
    """``realitycheck …`` in the agent's shell."""
    sys.argv[0] = _script(environment)
    if not environment.activate():
        from realitycheck.plugin import meanwhile

        meanwhile.do_without_packages(environment)
    return cli.main()


def _script(environment: Environment) -> str:
    return os.path.join(environment.data, "bin", "realitycheck")


def _prepare_session(environment: Environment) -> None:
    import shlex
    from contextlib import suppress

    script = _script(environment)
    data, start = shlex.quote(environment.data), shlex.join(START)
    with suppress(OSError):  # the gate works without the command
        os.makedirs(os.path.dirname(script), exist_ok=True)
        # It declines the launcher's question, so that a nested client does not take it for an installation.
        lines = [
            "#!/bin/sh",
            '[ "$1" = --plugin ] && exit 1',
            f'{plugin.DATA_VARIABLE}={data} exec {start} "$@"',
        ]
        replace(script, "\n".join(lines) + "\n", 0o755)
        plugin.add_to_agents_path(os.path.dirname(script), os.environ)
        os.utime(environment.folder)
