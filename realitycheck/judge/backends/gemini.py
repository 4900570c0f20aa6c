"""The user's own Gemini CLI as the judge: headless, with no tools, hooks or extensions."""

from __future__ import annotations

import json
import os
import re
from functools import partial
from typing import TYPE_CHECKING

from realitycheck.judge.backends.answers import (
    as_plain_text,
    objects_in,
    system_with_schema,
    table,
    total,
    verdict_in,
)
from realitycheck.judge.backends.choice import Choice, model_option, not_installed
from realitycheck.judge.backends.failures import rejected
from realitycheck.judge.backends.locate import find_program
from realitycheck.judge.model import Reply, Request

if TYPE_CHECKING:
    from collections.abc import Mapping

    from realitycheck.config.schema import JudgeConfig

_SIGN_IN = "Run `gemini` and sign in with /auth."
_NOTHING = "realitycheck-none"  # a name that matches no tool, server or file: an empty list means all
# Workspace settings overrule the user's and leave their sign-in alone.
_SETTINGS = {
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
    "tools": {"core": [], "sandbox": False, "discoveryCommand": ""},
    "experimental": {"enableAgents": False, "autoMemory": False},
    "context": {"fileName": _NOTHING, "includeDirectoryTree": False},
    "general": {"maxAttempts": 2},
    "ide": {"enabled": False},
}
_DENY_ALL = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'
# The client reads the file after any bare @, and has no switch for that.
_ABOUT_ESCAPES = "\n\nIn the material, a backslash was added before every @ sign. Read it without."


def prepare(judge: JudgeConfig, environ: Mapping[str, str]) -> Choice:
    program = find_program(judge["executable"] or "gemini", environ)
    if not program:
        return not_installed("gemini", judge["executable"])
    payer = "The account that Gemini CLI is set to use (Google login, API key or Vertex AI) pays, through it."
    return Choice("gemini", payer, partial(_ask, program, judge["model"], environ))


def _ask(program: str, model: str, environ: Mapping[str, str], request: Request, seconds: float) -> Reply:
    from realitycheck.judge.backends.process import run_client, scratch_folder

    files = {
        "system.md": system_with_schema(request) + _ABOUT_ESCAPES,
        "policy.toml": _DENY_ALL,
        ".gemini/settings.json": json.dumps(_SETTINGS),
    }
    with scratch_folder(files) as folder:
        argv = [
            *(program, *model_option(model), "--output-format", "json", "--approval-mode", "default"),
            *("--extensions", "none", "--allowed-mcp-server-names", _NOTHING),
            *("--policy", os.path.join(folder, "policy.toml")),
        ]
        env = {
            **environ,
            "GEMINI_SYSTEM_MD": os.path.join(folder, "system.md"),
            "GEMINI_CLI_TRUST_WORKSPACE": "true",  # only our own folder, and only for this run
            "GEMINI_CLI_NO_RELAUNCH": "true",
            "NO_BROWSER": "true",
        }
        done = run_client(
            "gemini", argv, as_plain_text(request.prompt).replace("@", "\\@"), folder, env, seconds
        )

    # A failure is reported on stderr.
    reports = [found for text in (done.stderr, done.stdout) for found in objects_in(text)]
    result = next((found for found in reversed(reports) if found.keys() & {"response", "error"}), {})
    models = table(result, "stats", "models")
    counts = [table(models, name, "tokens") for name in models]
    tokens = sum(total(n, "prompt") for n in counts), sum(total(n, "candidates", "thoughts") for n in counts)
    if done.exit_code or "response" not in result:
        raise rejected("gemini", str(table(result, "error").get("message") or done.complaint), _SIGN_IN)
    # Quotes must match the user's words, even where the model copied our backslash.
    answer = re.sub(r"\\{1,2}@", "@", str(result["response"]))
    return Reply(verdict_in(answer, request.schema, tokens), *tokens, next(reversed(models), ""))
