"""The user's own Codex CLI as the judge: `codex exec` with no tools, hooks or saved session."""

from __future__ import annotations

import json
import os
from functools import partial
from typing import TYPE_CHECKING

from realitycheck.judge.backends.answers import as_plain_text, objects_in, table, total, verdict_in
from realitycheck.judge.backends.choice import Choice, model_option, not_installed
from realitycheck.judge.backends.failures import rejected
from realitycheck.judge.backends.locate import find_program, home
from realitycheck.judge.model import Reply, Request
from realitycheck.text import decode

if TYPE_CHECKING:
    from collections.abc import Mapping

    from realitycheck.config.schema import JudgeConfig
    from realitycheck.ledger.events import Json

_KEY = "CODEX_API_KEY"  # `codex exec` prefers it to the login, and the interactive client ignores it
_SIGN_IN = "Run `codex login`."
_ISOLATION = ("--ephemeral", "--skip-git-repo-check", "--ignore-rules", "--sandbox", "read-only")
# Set with -c, not --disable, which fails on a name that the installed version does not know.
_FEATURES_OFF = (
    *("hooks", "plugins", "apps", "memories", "goals", "multi_agent", "multi_agent_v2", "tool_suggest"),
    *("shell_tool", "unified_exec", "shell_snapshot", "view_image", "image_generation", "sleep_tool"),
    *("browser_use", "computer_use", "code_mode", "code_mode_only", "unbounded_connection_retries"),
)
_SETTINGS = (
    *(f"features.{name}=false" for name in _FEATURES_OFF),
    "web_search=disabled",
    "notify=[]",
    "project_doc_max_bytes=0",
)


def prepare(judge: JudgeConfig, environ: Mapping[str, str]) -> Choice:
    program = find_program(judge["executable"] or "codex", environ)
    if not program:
        return not_installed("codex", judge["executable"])
    folder = environ.get("CODEX_HOME") or os.path.join(home(environ), ".codex")
    config = _user_config(folder)
    in_keyring = config.get("cli_auth_credentials_store") in ("keyring", "auto")
    signed_in = in_keyring or os.path.exists(os.path.join(folder, "auth.json"))
    env = {name: value for name, value in environ.items() if not (signed_in and name == _KEY)}
    if config.get("model_provider", "openai") != "openai":
        payer = "The model provider in your Codex config pays, through Codex."
    elif env.get(_KEY):
        payer = f"The API key in {_KEY} pays, through Codex."
    else:
        payer = "Your Codex login (ChatGPT plan or API key) pays, through Codex."
    return Choice("codex", payer, partial(_ask, program, judge["model"], config, env))


def _user_config(folder: str) -> Json:
    import tomllib

    try:
        with open(os.path.join(folder, "config.toml"), "rb") as file:
            return tomllib.loads(decode(file.read()))
    except (OSError, ValueError):
        return {}  # Codex itself says what is wrong with it


def _ask(
    program: str, model: str, config: Json, env: Mapping[str, str], request: Request, seconds: float
) -> Reply:
    from realitycheck.judge.backends.process import run_client, scratch_folder

    # Tables are merged, not replaced, so each server has to be switched off by name.
    servers = ",".join(f"{json.dumps(name)}={{enabled=false}}" for name in table(config, "mcp_servers"))
    with scratch_folder({"system.md": request.system, "schema.json": json.dumps(request.schema)}) as folder:
        instructions = f"model_instructions_file={os.path.join(folder, 'system.md')}"
        argv = [program, "exec", *_ISOLATION, *model_option(model), "--json"]
        for setting in (*_SETTINGS, f"mcp_servers={{{servers}}}", instructions):
            argv += ["-c", setting]
        argv += ["--output-schema", os.path.join(folder, "schema.json"), "-"]
        done = run_client("codex", argv, as_plain_text(request.prompt), folder, env, seconds)

    events = list(objects_in(done.stdout))
    latest = {str(event.get("type")): event for event in events}
    if done.exit_code or "turn.completed" not in latest:
        error = table(latest, "turn.failed", "error") or table(latest, "error")
        raise rejected("codex", str(error.get("message") or done.complaint), _SIGN_IN)
    usage = table(latest, "turn.completed", "usage")
    tokens = total(usage, "input_tokens"), total(usage, "output_tokens")
    items = [table(event, "item") for event in events]
    texts = ["", *(str(item.get("text", "")) for item in items if item.get("type") == "agent_message")]
    used = model if model_option(model) else str(config.get("model", ""))
    return Reply(verdict_in(texts[-1], request.schema, tokens), *tokens, used)
