"""Gemini CLI keeps hooks and MCP servers in one settings file, and has only one for a project."""

from pathlib import Path

from realitycheck.hosts import program
from realitycheck.hosts.gemini.tools import GUARDED_TOOLS, RECORDED_TOOLS
from realitycheck.hosts.setup import entries, excludes, json_edit
from realitycheck.hosts.setup.entries import EVENT_SECONDS, STOP_SECONDS, exactly, group
from realitycheck.hosts.setup.site import Checkup, Site
from realitycheck.ledger.events import Json

NAME = "gemini"
TITLE = "Gemini CLI"
STOP_EVENT = "AfterAgent"
DEFAULT_STOP_TIMEOUT = 60_000
TIMEOUT_UNITS_PER_SECOND = 1000
ALLOWS_COMMENTS = True
MERGES_EQUAL_HOOKS = True
TOOLS = {"BeforeTool": GUARDED_TOOLS, "AfterTool": RECORDED_TOOLS}

_TRUST = "Gemini CLI runs a project's hooks only in a folder that you trust; it asks when it starts there."


def hooks_for(words: list[str]) -> Json:
    # Gemini takes "command not found" for a denial of the prompt or tool. This ending suits PowerShell too.
    command = program.command_line([*words, "hook", "--host", NAME], "& ") + "; exit 0"
    run = {"name": program.NAME, "type": "command", "command": command}
    run_briefly = {**run, "timeout": EVENT_SECONDS * TIMEOUT_UNITS_PER_SECOND}
    return {
        "SessionStart": group(run_briefly),
        "BeforeAgent": group(run_briefly),
        **{event: group(run_briefly, exactly(patterns)) for event, patterns in TOOLS.items()},
        "AfterAgent": group(run, timeout=STOP_SECONDS * TIMEOUT_UNITS_PER_SECOND),
    }


def hooks_file(site: Site) -> Path:
    """Gemini looks for a project's settings in the folder where it starts, and not above it."""
    folder = Path(site.environ.get("GEMINI_CLI_HOME") or site.home) if site.scope == "user" else site.cwd
    return folder / ".gemini" / "settings.json"


def hook_sources(site: Site) -> list[Path]:
    return list(dict.fromkeys(hooks_file(site.in_scope(scope)) for scope in ("project", "user")))


def add(site: Site) -> None:
    with json_edit.editing(site.edits, hooks_file(site), comments=True) as settings:
        entries.add_server(site, settings, hooks_file(site))
    if site.scope != "user":
        site.notes.append(f"Start it in {site.cwd}. {_TRUST}")


def remove(site: Site) -> None:
    if excludes.may_write(site, hooks_file(site)):
        with json_edit.editing(site.edits, hooks_file(site), comments=True) as settings:
            entries.remove_server(settings)


def examine(site: Site, checkup: Checkup) -> bool:
    sources = hook_sources(site)
    settings = [entries.peek(site, path, comments=True) for path in sources]
    if not any(map(entries.gate_hooks, settings)):
        return False
    path, enabled = entries.strongest(site, sources, "hooksConfig.enabled")
    if enabled is False:
        checkup.problems.append(
            f"{path} sets hooksConfig.enabled to false, so the gate never runs. Remove it."
        )
    for source in sources:
        disabled = entries.strongest(site, [source], "hooksConfig.disabled")[1]
        if isinstance(disabled, list) and program.NAME in disabled:
            checkup.problems.append(
                f"{source} disables our hooks. Run `/hooks enable realitycheck` in Gemini."
            )
    if not entries.gate_hooks(settings[-1]):
        checkup.notices.append(_TRUST)
    entries.examine_server(site, NAME, map(entries.server_in, settings), checkup)
    return False
