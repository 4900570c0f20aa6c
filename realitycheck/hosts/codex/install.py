"""Codex keeps hooks in hooks.json and MCP servers in config.toml. Trust is the user's to give, never ours."""

import re
from pathlib import Path

from realitycheck.config import toml_edit
from realitycheck.config.parse import parse_document
from realitycheck.config.schema import KEYS, lookup
from realitycheck.errors import BadInput
from realitycheck.hosts import program
from realitycheck.hosts.codex.tools import GUARDED_TOOLS, RECORDED_TOOLS
from realitycheck.hosts.setup import entries, excludes
from realitycheck.hosts.setup.entries import EVENT_SECONDS, STOP_MESSAGE, STOP_SECONDS, exactly, group
from realitycheck.hosts.setup.site import Checkup, Site
from realitycheck.ledger.events import Json

NAME = "codex"
TITLE = "Codex"
STOP_EVENT = "Stop"
DEFAULT_STOP_TIMEOUT = 600
TIMEOUT_UNITS_PER_SECOND = 1
ALLOWS_COMMENTS = False
MERGES_EQUAL_HOOKS = False
TOOLS = {"PreToolUse": GUARDED_TOOLS, "PostToolUse": RECORDED_TOOLS}

_SERVER = ("mcp_servers", entries.SERVER)
# Codex gives a server only the variables that are named, and it must see the settings that the hooks see.
_FORWARDED = (
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
    *(key.variable for key in KEYS.values() if not key.user_only),
)
_TRUST = "Codex silently skips hooks until you trust them: start `codex` here and review them in /hooks."


def hooks_for(words: list[str]) -> Json:
    # On Windows the shell may be cmd or PowerShell, and both can start cmd.
    run = {
        "type": "command",
        "command": program.command_line([*words, "hook", "--host", NAME], "cmd /c call "),
    }
    run_briefly = {**run, "timeout": EVENT_SECONDS}
    return {
        "SessionStart": group(run_briefly),
        "UserPromptSubmit": group(run_briefly),
        **{event: group(run_briefly, exactly(patterns)) for event, patterns in TOOLS.items()},
        "Stop": group(run, timeout=STOP_SECONDS, statusMessage=STOP_MESSAGE),
    }


def _user_folder(site: Site) -> Path:
    return Path(site.environ.get("CODEX_HOME") or site.home / ".codex")


def hooks_file(site: Site) -> Path:
    """In a linked work tree Codex takes its hooks from the main one, and the rest from the linked one."""
    return (_user_folder(site) if site.scope == "user" else site.main_root / ".codex") / "hooks.json"


def _config_file(site: Site) -> Path:
    return (_user_folder(site) if site.scope == "user" else site.root / ".codex") / "config.toml"


def hook_sources(site: Site) -> list[Path]:
    return list(dict.fromkeys(hooks_file(site.in_scope(scope)) for scope in ("project", "user")))


def _config(site: Site) -> Json:
    return parse_document(str(_config_file(site)), site.edits.read(_config_file(site)) or "")


def _server(config: Json) -> object:
    return lookup(config, ".".join(_SERVER))


def _set_server(site: Site, entry: Json | None) -> None:
    path = _config_file(site)
    text = site.edits.read(path) or ""
    try:
        if entry is None:
            text = toml_edit.set_value(text, _SERVER, None).rstrip("\n") + "\n"
        for name in ("command", "args", "env_vars") if entry else ():
            text = toml_edit.set_value(text, (*_SERVER, name), lookup(entry, name))
    except ValueError as error:
        raise BadInput(f"{path} was left alone: {error}. Correct its mcp_servers first.") from None
    site.edits.rewrite(path, text)


def add(site: Site) -> None:
    path = _config_file(site)
    if not excludes.may_write(site, path):
        site.notes.append(
            f"git tracks {path}, so the MCP server was not registered; the gate works without it. "
            "To add it for all your projects, run `codex mcp add realitycheck -- realitycheck mcp`."
        )
    elif entry := entries.server_entry(site, _server(_config(site)), path):
        _set_server(site, {"env_vars": list(_FORWARDED), **entry})
        excludes.claim(site, path)
    site.notes.append(_TRUST if site.scope == "user" else f"{_TRUST} The project must be trusted too.")


def remove(site: Site) -> None:
    if excludes.may_write(site, _config_file(site)) and program.started_by(_server(_config(site)), "mcp"):
        _set_server(site, None)
    excludes.release(site, _config_file(site))


def _untrusted_events(site: Site, path: Path, user_config: Json) -> list[str]:
    """Codex records trust by file, event and position. Only Codex can tell whether a record is outdated."""
    records = lookup(user_config, "hooks.state")
    settings = entries.peek(site, path)
    untrusted = []
    for event, ours in entries.gate_hooks(settings).items():
        label = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", event).lower()
        keys = [
            f"{spelling}:{label}:{outer}:{inner}"
            for spelling in (path, path.resolve())
            for outer, hooks in enumerate(settings["hooks"][event])
            for inner, handler in enumerate(program.handlers([hooks]))
            if handler in ours
        ]
        found = [records.get(key) for key in keys] if isinstance(records, dict) else []
        if not any(
            lookup(record, "trusted_hash") and lookup(record, "enabled") is not False for record in found
        ):
            untrusted.append(event)
    return untrusted


def examine(site: Site, checkup: Checkup) -> bool:
    wired = [path for path in hook_sources(site) if entries.gate_hooks(entries.peek(site, path))]
    if not wired:
        return False
    try:
        project_config, user_config = (_config(site.in_scope(scope)) for scope in ("project", "user"))
    except BadInput as error:
        checkup.problems.append(str(error))
        return False
    switches = (lookup(config, "features.hooks") for config in (project_config, user_config))
    if next((switch for switch in switches if switch is not None), True) is False:
        checkup.problems.append(
            "Codex's config.toml turns hooks off. Remove `hooks = false` from [features]."
        )
    for path in wired:
        if events := _untrusted_events(site, path, user_config):
            checkup.problems.append(f"{path}: not trusted yet: {', '.join(events)}. {_TRUST}")
        else:
            checkup.notices.append(
                "You have trusted the hooks. If they change, Codex skips them until you do so again."
            )
    entries.examine_server(site, NAME, map(_server, (project_config, user_config)), checkup)
    return False
