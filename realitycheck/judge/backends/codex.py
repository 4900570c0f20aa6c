"""The user's own Codex CLI as the judge: `codex exec` with no tools, hooks or saved session."""

from __future__ import annotations

import json
import os
import re
from functools import partial
from typing import TYPE_CHECKING

from realitycheck.judge.backends.answers import as_plain_text, objects_in, table, total, verdict_in
from realitycheck.judge.backends.choice import Choice, model_option, not_installed
from realitycheck.judge.backends.failures import failure, rejected
from realitycheck.judge.backends.locate import find_program, home
from realitycheck.judge.model import Reply, Request
from realitycheck.text import decode

if TYPE_CHECKING:
    from collections.abc import Mapping

    from realitycheck.config.schema import JudgeConfig
    from realitycheck.judge.backends.process import Finished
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
    "agents.enabled=false",
    "tools.experimental_request_user_input.enabled=false",
    "tools.update_plan.enabled=false",
    "skills.include_instructions=false",
    "include_permissions_instructions=false",
    "include_environment_context=false",
    "include_collaboration_mode_instructions=false",
    "project_doc_max_bytes=0",
)

# Codex's catalog gives each model further tools, which no setting takes away.
_MODEL_WITHOUT_TOOLS: Json = {
    "shell_type": "disabled",
    "apply_patch_tool_type": None,
    "tool_mode": None,
    "multi_agent_version": None,
    "experimental_supported_tools": [],
    "supports_search_tool": False,
}

# In place of the agent's own. Ours go in as the developer's, because some models are sent these twice.
_BASE_INSTRUCTIONS = "You review work, and have no tools. Follow the developer's instructions."
# The client sends the file of any skill that the prompt names as $skill, and has no switch for that.
_JOINER = "\N{WORD JOINER}"
_ABOUT_JOINERS = "\n\nIn the material, U+2060 was added between each $ and a name after it. Read it without."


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
    from realitycheck.judge.backends.process import Deadline, run_client, scratch_folder

    deadline = Deadline.after(seconds)
    with scratch_folder({}) as folder:
        catalog = _without_tools(run_client("codex", [program, "debug", "models"], "", folder, env, deadline))
    # Tables are merged, not replaced, so each server has to be switched off by name.
    servers = ",".join(f"{json.dumps(name)}={{enabled=false}}" for name in table(config, "mcp_servers"))
    files = {
        "system.md": _BASE_INSTRUCTIONS,
        "schema.json": json.dumps(request.schema),
        "models.json": catalog,
    }
    with scratch_folder(files) as folder:
        settings = (
            *_SETTINGS,
            f"developer_instructions={json.dumps(request.system + _ABOUT_JOINERS, ensure_ascii=False)}",
            f"mcp_servers={{{servers}}}",
            f"model_instructions_file={os.path.join(folder, 'system.md')}",
            f"model_catalog_json={os.path.join(folder, 'models.json')}",
        )
        argv = [
            *(program, "exec", *_ISOLATION, *model_option(model), "--json"),
            *(word for setting in settings for word in ("-c", setting)),
            *("--output-schema", os.path.join(folder, "schema.json"), "-"),
        ]
        prompt = re.sub(r"\$(?=[\w:-])", "$" + _JOINER, as_plain_text(request.prompt))
        done = run_client("codex", argv, prompt, folder, env, deadline)
    return _reply(done, request, model if model_option(model) else str(config.get("model", "")))


def _without_tools(listing: Finished) -> str:
    if listing.exit_code:
        raise rejected("codex", listing.complaint, _SIGN_IN)
    models = next(objects_in(listing.stdout), {}).get("models")
    if not isinstance(models, list):
        raise failure("codex did not list its models", "Update it.", listing.complaint)
    return json.dumps({"models": [table(model) | _MODEL_WITHOUT_TOOLS for model in models]})


def _reply(done: Finished, request: Request, model: str) -> Reply:
    events = list(objects_in(done.stdout))
    latest = {str(event.get("type")): event for event in events}
    if done.exit_code or "turn.completed" not in latest:
        error = table(latest, "turn.failed", "error") or table(latest, "error")
        raise rejected("codex", str(error.get("message") or done.complaint), _SIGN_IN)
    usage = table(latest, "turn.completed", "usage")
    tokens = total(usage, "input_tokens"), total(usage, "output_tokens")
    items = [table(event, "item") for event in events]
    texts = [str(item.get("text", "")) for item in items if item.get("type") == "agent_message"]
    # Quotes must match the user's words, even where the model copied our joiner.
    answer = re.sub(rf"\$(?:{_JOINER}|\\u2060)", "$", texts[-1] if texts else "")
    return Reply(verdict_in(answer, request.schema, tokens), *tokens, model)
