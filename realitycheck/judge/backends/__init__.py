"""Which model judges, and who pays for it.

A backend is a module with ``prepare(judge, environ) -> Choice``. Preparing is cheap: the SDK
is loaded, or a program started, only when the backend is called.
"""

from __future__ import annotations

import os
from importlib import import_module
from typing import TYPE_CHECKING

from realitycheck.judge.backends.choice import Choice, off

if TYPE_CHECKING:
    from collections.abc import Mapping

    from realitycheck.config.schema import JudgeConfig

__all__ = ["Choice", "choose"]

CLIENTS = ("claude", "codex", "gemini")
BACKENDS = ("anthropic", "command", *CLIENTS)


def choose(judge: JudgeConfig, environ: Mapping[str, str], host: str) -> Choice:
    """The judge for an agent that runs under ``host``, or for no agent in particular if that is empty."""
    name = judge["backend"]
    try:
        if name == "auto":
            return _automatic(judge, environ, host)
        if name in BACKENDS:
            return _prepare(name, judge, environ)
    except Exception as error:  # the rules still apply without a judge
        return off(f"The judge could not be set up ({error!r}). Check the [judge] settings.")
    return off(f'judge.backend is "{name}". Set it to "auto" to have the work judged.')


def _prepare(name: str, judge: JudgeConfig, environ: Mapping[str, str]) -> Choice:
    choice: Choice = import_module(f"{__name__}.{name}").prepare(judge, environ)
    return choice


def _automatic(judge: JudgeConfig, environ: Mapping[str, str], host: str) -> Choice:
    """What the user pointed us at; else the agent's own client, which pays as the agent does."""
    if judge["command"]:
        return _prepare("command", judge, environ)
    if judge["base_url"]:
        return _prepare("anthropic", judge, environ)
    if judge["executable"]:
        program = os.path.basename(judge["executable"]).lower()
        return _prepare(next((name for name in CLIENTS if name in program), host or "claude"), judge, environ)

    # Under one vendor's agent, the code never goes to another vendor unasked.
    clients = (host,) if host in CLIENTS else CLIENTS
    for name in clients:
        if not (choice := _prepare(name, judge, environ)).why_off:
            return choice
    if "claude" in clients:
        from realitycheck.judge.backends.claude_account import sdk_pays_alike

        if sdk_pays_alike(environ, agent_is_running=host == "claude"):
            return _prepare("anthropic", judge, environ)
    return off(
        f"No {' or '.join(clients)} program was found to judge with. Set judge.executable to its path, "
        'or judge.backend to "anthropic" to bill an API key.'
    )
