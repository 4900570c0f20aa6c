"""The user's own Claude Code as the judge: `claude -p` with no tools, hooks or attachments."""

from __future__ import annotations

import json
import os
from functools import partial
from typing import TYPE_CHECKING

from realitycheck.judge.backends.answers import as_plain_text, objects_in, table, tokens_used
from realitycheck.judge.backends.choice import Choice, not_installed
from realitycheck.judge.backends.claude_account import API_KEY, account
from realitycheck.judge.backends.failures import OTHER_MODEL, check_ending, failure, rejected
from realitycheck.judge.backends.locate import find_program
from realitycheck.judge.model import Reply, Request

if TYPE_CHECKING:
    from collections.abc import Mapping

    from realitycheck.config.schema import JudgeConfig
    from realitycheck.ledger.events import Json

_SIGN_IN = "Run `claude` and sign in with /login, or check its API key."
# Not --bare, which would switch the subscription's login off too.
_ISOLATION = (
    *("--safe-mode", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"),
    *("--tools", ""),
)
_VARIABLES = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # or each @path in the brief is read from disk and sent
    "CLAUDE_CODE_MAX_RETRIES": "2",  # with more, an outage would be reported as a timeout
}


def prepare(judge: JudgeConfig, environ: Mapping[str, str]) -> Choice:
    program = find_program(judge["executable"] or "claude", environ, _running_client(environ))
    if not program:
        return not_installed("claude", judge["executable"])
    payer, withhold_key = account(environ)
    return Choice("claude", payer, partial(_ask, program, judge["model"], environ, withhold_key))


def _running_client(environ: Mapping[str, str]) -> list[str]:
    paths = [environ.get("CLAUDE_CODE_EXECPATH", "")]
    if (pid := environ.get("CLAUDE_PID", "")).isdecimal():
        paths.append(os.path.realpath(f"/proc/{pid}/exe"))
    # The native install names the file after its version, in claude/versions. An old client is `node`.
    return [
        path for path in paths if "claude" in os.path.basename(path).lower() or "/claude/versions/" in path
    ]


def _ask(
    program: str, model: str, environ: Mapping[str, str], withhold_key: bool, request: Request, seconds: float
) -> Reply:
    from realitycheck.judge.backends.process import Deadline, run_client, scratch_folder

    deadline = Deadline.after(seconds)
    env = {name: value for name, value in environ.items() if not (withhold_key and name == API_KEY)}
    # The user's settings can set variables too, and only stronger settings overrule them.
    settings = {"env": {**_VARIABLES, **({API_KEY: ""} if withhold_key else {})}}
    with scratch_folder({"system.md": request.system, "settings.json": json.dumps(settings)}) as folder:
        argv = [
            *(program, "-p", *_ISOLATION, f"--model={model}", "--output-format", "json"),
            *("--settings", os.path.join(folder, "settings.json")),
            *("--system-prompt-file", os.path.join(folder, "system.md")),
            *("--json-schema", json.dumps(request.schema, separators=(",", ":"))),
        ]
        done = run_client("claude", argv, as_plain_text(request.prompt), folder, env | _VARIABLES, deadline)
    # With the `verbose` setting, the result is the last of a list of messages.
    results = [found for found in objects_in(done.stdout) if "is_error" in found]
    if not results:
        raise rejected("claude", done.complaint, _SIGN_IN)
    return _reply(results[-1])


def _reply(result: Json) -> Reply:
    tokens = tokens_used(table(result, "usage"))
    said = str(result.get("result") or "")
    verdict = result.get("structured_output")
    if not result["is_error"] and isinstance(verdict, dict):
        return Reply(verdict, *tokens, next(iter(table(result, "modelUsage")), ""))
    if result.get("stop_reason") == "refusal":
        check_ending("refusal", tokens)
    if not result["is_error"] or result.get("subtype") == "error_max_structured_output_retries":
        raise failure("The judge's answer held no verdict", OTHER_MODEL, said, tokens)
    status = result.get("api_error_status")
    detail = said or str(result.get("errors") or result.get("subtype"))
    raise rejected("claude", detail, _SIGN_IN, status if isinstance(status, int) else None, tokens)
