"""The user's own Gemini CLI as the judge: headless, with no usable tools, hooks or extensions."""

from __future__ import annotations

import contextlib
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
from realitycheck.judge.backends.locate import find_program, home
from realitycheck.judge.model import Reply, Request

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from realitycheck.config.schema import JudgeConfig
    from realitycheck.judge.backends.process import Finished

_SIGN_IN = "Run `gemini` and sign in with /auth."
_WORKSPACE = "realitycheck-judge"
# Workspace settings overrule the user's and leave their sign-in alone.
_SETTINGS = {
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
    # With no tool at all the client sends an empty declaration, which Google's servers may reject.
    "tools": {"core": ["list_directory"], "discoveryCommand": ""},
    "experimental": {"enableAgents": False, "autoMemory": False},
    "context": {"includeDirectoryTree": False},
    "general": {"maxAttempts": 2},
    "ide": {"enabled": False},
}
# The pattern matches every call. Without one, the client would drop that last tool too.
_DENY_EVERY_CALL = '[[rule]]\ntoolName = "*"\nargsPattern = "."\ndecision = "deny"\npriority = 999\n'
# The client reads the file after any bare @, and has no switch for that.
_ABOUT_ESCAPES = "\n\nIn the material, a backslash was added before every @ sign. Read it without."


def prepare(judge: JudgeConfig, environ: Mapping[str, str]) -> Choice:
    program = find_program(judge["executable"] or "gemini", environ)
    if not program:
        return not_installed("gemini", judge["executable"])
    payer = "The account that Gemini CLI is set to use (Google login, API key or Vertex AI) pays, through it."
    return Choice("gemini", payer, partial(_ask, program, judge["model"], environ))


def _ask(program: str, model: str, environ: Mapping[str, str], request: Request, seconds: float) -> Reply:
    from realitycheck.judge.backends.process import Deadline, run_client, scratch_folder

    deadline = Deadline.after(seconds)
    prompt = as_plain_text(request.prompt).replace("@", "\\@")
    files = {"system.md": system_with_schema(request) + _ABOUT_ESCAPES, "policy.toml": _DENY_EVERY_CALL}
    with scratch_folder(files) as folder, _session(environ) as (workspace, session):
        argv = [
            *(program, *model_option(model), "--output-format", "json", "--session-id", session),
            *("--extensions", "none", "--allowed-mcp-server-names", "realitycheck-none"),
            *("--approval-mode", "default", "--policy", os.path.join(folder, "policy.toml")),
        ]
        env = {
            **environ,
            **dict.fromkeys(("TMPDIR", "TEMP"), folder),  # where it leaves the brief after an error
            "GEMINI_SYSTEM_MD": os.path.join(folder, "system.md"),
            "GEMINI_CLI_TRUST_WORKSPACE": "true",  # only our own folder, and only for this run
            "GEMINI_CLI_NO_RELAUNCH": "true",
            "GEMINI_SANDBOX": "false",  # no tool can run, and a container would not see these files
            "NO_BROWSER": "true",
        }
        return _reply(run_client("gemini", argv, prompt, workspace, env, deadline), request)


@contextlib.contextmanager
def _session(environ: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """A workspace and a session id. The chat that the client insists on saving is removed afterwards.

    The workspace is always the same, since the client remembers every one for good. It is not
    among temporary files, since the client loads .env files from the folders above it.
    """
    import uuid
    from pathlib import Path

    root = Path(environ.get("GEMINI_CLI_HOME") or home(environ), ".gemini")
    session = str(uuid.uuid4())
    settings, wanted = root / _WORKSPACE / ".gemini" / "settings.json", json.dumps(_SETTINGS).encode()
    if not settings.is_file() or settings.read_bytes() != wanted:
        settings.parent.mkdir(parents=True, exist_ok=True)
        draft = settings.with_name(session)  # another judgement may be reading it
        draft.write_bytes(wanted)
        draft.replace(settings)
    try:
        yield str(root / _WORKSPACE), session
    finally:
        for chat in root.glob(f"tmp/{_WORKSPACE}*/chats/session-*-{session[:8]}.json*"):
            with contextlib.suppress(OSError):
                chat.unlink()


def _reply(done: Finished, request: Request) -> Reply:
    reports = [found for text in (done.stderr, done.stdout) for found in objects_in(text)]
    result = next((found for found in reversed(reports) if found.keys() & {"response", "error"}), {})
    if done.exit_code or "response" not in result:
        error = table(result, "error")
        code = total(error, "code")  # an HTTP status, or else the exit code
        raise rejected(
            "gemini", str(error.get("message") or done.complaint), _SIGN_IN, code if code >= 400 else None
        )
    models = table(result, "stats", "models")
    counts = [table(models, name, "tokens") for name in models]
    tokens = sum(total(n, "prompt") for n in counts), sum(total(n, "candidates", "thoughts") for n in counts)
    # Quotes must match the user's words, even where the model copied our backslash.
    answer = re.sub(r"\\{1,2}@", "@", str(result["response"]))
    # A small model may have been asked first which one should answer.
    model = max(
        reversed(models), key=lambda name: total(table(models, name, "tokens"), "candidates"), default=""
    )
    return Reply(verdict_in(answer, request.schema, tokens), *tokens, model)
