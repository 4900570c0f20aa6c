"""Claude Code's settings: the hooks, the MCP server, the status line, slash commands and agents."""

import sys
from collections.abc import Iterator
from pathlib import Path

from realitycheck.errors import BadInput
from realitycheck.hosts import program
from realitycheck.hosts.claude import overlap
from realitycheck.hosts.claude.tools import GUARDED_TOOLS, RECORDED_TOOLS, SHELL_TOOLS
from realitycheck.hosts.setup import entries, excludes, json_edit
from realitycheck.hosts.setup.entries import EVENT_SECONDS, STOP_MESSAGE, STOP_SECONDS, exactly, group
from realitycheck.hosts.setup.site import SCOPES, Checkup, Site
from realitycheck.ledger.events import Json

NAME = "claude"
TITLE = "Claude Code"
STOP_EVENT = "Stop"
DEFAULT_STOP_TIMEOUT = 600
TIMEOUT_UNITS_PER_SECOND = 1
ALLOWS_COMMENTS = False
MERGES_EQUAL_HOOKS = True
TOOLS = {"PreToolUse": GUARDED_TOOLS, "PostToolUse": RECORDED_TOOLS, "PostToolUseFailure": SHELL_TOOLS}

DATA = Path(__file__).resolve().parents[2] / "data"
MARKER = "installed by realitycheck"
_PROMPT_FOLDERS = ("commands", "agents")


def hook_table(command: str, args: list[str] | None = None) -> Json:
    """The "hooks" object for a shell ``command``, or, with ``args``, for a program run without a shell."""
    run = {"type": "command", "command": command, **({} if args is None else {"args": args})}
    run_briefly = {**run, "timeout": EVENT_SECONDS}
    return {
        "SessionStart": group(run_briefly),
        "UserPromptSubmit": group(run_briefly),
        **{event: group(run_briefly, exactly(patterns)) for event, patterns in TOOLS.items()},
        "Stop": group(run, timeout=STOP_SECONDS, statusMessage=STOP_MESSAGE),
    }


def hooks_for(words: list[str]) -> Json:
    if sys.platform == "win32" and not program.is_plain(words):
        return hook_table(words[0], [*words[1:], "hook"])  # no quoting suits both Git Bash and PowerShell
    return hook_table(program.command_line([*words, "hook"]))


def _folder(site: Site) -> Path:
    return Path(overlap.user_folder(site.environ)) if site.scope == "user" else site.root / ".claude"


def hooks_file(site: Site) -> Path:
    return _folder(site) / ("settings.local.json" if site.scope == "local" else "settings.json")


def hook_sources(site: Site) -> list[Path]:
    return [Path(path) for path in overlap.settings_files(str(site.cwd), site.environ)]


def _server_place(site: Site) -> tuple[Path, tuple[str, ...]]:
    """Where `claude mcp add` puts this scope. Outside .mcp.json a server needs no approval."""
    if site.scope == "project":
        return site.root / ".mcp.json", ()
    state = Path(site.environ.get("CLAUDE_CONFIG_DIR") or site.home) / ".claude.json"
    return state, ("projects", site.main_root.as_posix()) if site.scope == "local" else ()


def _has_hooks(site: Site, path: Path) -> bool:
    return bool(entries.gate_hooks(entries.peek(site, path)))


def _shares_project_files(site: Site) -> bool:
    """Whether the commands and agents here belong to a project set-up that a local one must leave be."""
    return site.scope == "local" and _has_hooks(site, hooks_file(site.in_scope("project")))


def add(site: Site) -> None:
    path, parents = _server_place(site)
    try:
        with json_edit.editing(site.edits, path) as holder:
            for name in parents:
                holder = json_edit.child(holder, name)
            entries.add_server(site, holder, path)
    except BadInput as error:
        site.notes.append(f"The MCP server was not registered; the gate works without it. {error}")
    if not _shares_project_files(site):
        _add_prompts(site)
    if site.scope == "project":
        site.notes.append(
            "Claude Code asks each person once before it starts the MCP server. A shared status line would "
            "replace your teammates' own, so there is none: `realitycheck init` adds one just for you."
        )
    elif excludes.may_write(site, hooks_file(site)):
        _add_status_line(site)
    if _plugin_enabled(site):
        site.notes.append("The realitycheck plugin is enabled too. Its hooks stand down while these exist.")


def _add_status_line(site: Site) -> None:
    path = hooks_file(site)
    sources = [path] if site.scope == "user" else [path, *hook_sources(site)]
    lines = [entries.peek(site, source).get("statusLine") for source in sources]
    with json_edit.editing(site.edits, path) as settings:
        if any(line and not program.started_by(line, "statusline") for line in lines):
            _remove_status_line(settings)
            site.notes.append(
                "Your status line was kept. `realitycheck statusline` prints ours, to add to it."
            )
        else:
            command = program.command_line(site.words("statusline"))
            settings["statusLine"] = {
                **(settings.get("statusLine") or {}),
                "type": "command",
                "command": command,
            }
            excludes.claim(site, path)


def _remove_status_line(settings: Json) -> None:
    if program.started_by(settings.get("statusLine"), "statusline"):
        del settings["statusLine"]


def _is_our_prompt(site: Site, path: Path) -> bool:
    try:
        return not path.is_symlink() and MARKER in (site.edits.read(path) or "")
    except BadInput:
        return False


def _shipped_prompts(site: Site) -> dict[Path, str]:
    return {
        _folder(site) / folder / source.name: source.read_text(encoding="utf-8")
        for folder in _PROMPT_FOLDERS
        for source in sorted((DATA / folder).glob("*.md"))
    }


def _installed_prompts(site: Site) -> Iterator[Path]:
    """By name as well as by marker: a copy that the user made under another name is theirs."""
    return (
        path
        for path in _shipped_prompts(site)
        if _is_our_prompt(site, path) and excludes.may_write(site, path)
    )


def _add_prompts(site: Site) -> None:
    for path, text in _shipped_prompts(site).items():
        if (path.exists() or path.is_symlink()) and not _is_our_prompt(site, path):
            site.notes.append(f"{path} is your own, so it was kept and ours was left out.")
        elif excludes.may_write(site, path):
            site.edits.write(path, text)
            excludes.claim(site, path)


def remove(site: Site) -> None:
    path, parents = _server_place(site)
    # All work trees of a repository share one local server entry.
    still_used = site.scope == "local" and _has_hooks(
        site, site.main_root / ".claude" / "settings.local.json"
    )
    if not still_used and entries.peek(site, path):
        with json_edit.editing(site.edits, path) as settings:
            entries.remove_server(settings, *parents)
    if excludes.may_write(site, hooks_file(site)):
        with json_edit.editing(site.edits, hooks_file(site)) as settings:
            _remove_status_line(settings)
    local_needs_them = site.scope == "project" and _has_hooks(site, hooks_file(site.in_scope("local")))
    if not (_shares_project_files(site) or local_needs_them):
        for prompt in list(_installed_prompts(site)):
            site.edits.write(prompt, None)
            excludes.release(site, prompt)


def _plugin_enabled(site: Site) -> bool:
    return entries.strongest(site, hook_sources(site), "enabledPlugins.realitycheck@realitycheck")[1] is True


def _server(site: Site) -> object:
    path, parents = _server_place(site)
    return entries.server_in(entries.peek(site, path), *parents)


def examine(site: Site, checkup: Checkup) -> bool:
    path, disabled = entries.strongest(site, hook_sources(site), "disableAllHooks")
    if disabled is True:
        checkup.problems.append(f"{path} sets disableAllHooks, so the gate never runs. Remove that setting.")
    plugin, wired = _plugin_enabled(site), overlap.init_hooks_present(str(site.cwd), site.environ)
    if plugin and wired:
        checkup.notices.append(
            "The plugin and init's hooks overlap. The plugin's stand down, so each event counts once. Keep "
            "one: `realitycheck uninstall`, or `claude plugin uninstall realitycheck@realitycheck`."
        )
    elif plugin:
        checkup.healthy.append("The realitycheck plugin is enabled, and brings the hooks.")
    if wired:
        entries.examine_server(site, NAME, (_server(site.in_scope(scope)) for scope in SCOPES), checkup)
    return plugin
