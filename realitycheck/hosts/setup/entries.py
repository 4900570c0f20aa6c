"""Our entries in a host's JSON settings, among everyone else's."""

from collections.abc import Iterable
from pathlib import Path

from realitycheck.config.schema import MAX_JUDGE_SECONDS, lookup
from realitycheck.errors import BadInput
from realitycheck.hosts import program
from realitycheck.hosts.setup import json_edit
from realitycheck.hosts.setup.site import Checkup, Site
from realitycheck.ledger.events import Json

SERVER = "realitycheck"
# A host that cuts the hook off says nothing, so our own deadline must always come first.
STOP_SECONDS = MAX_JUDGE_SECONDS + 60
EVENT_SECONDS = 30
STOP_MESSAGE = "realitycheck: checking the work"


def exactly(patterns: Iterable[str]) -> str:
    """A matcher for whole tool names. Unanchored, Write would start a process for TodoWrite too."""
    return f"^({'|'.join(patterns)})$"


def group(handler: Json, matcher: str = "", **options: object) -> list[Json]:
    return [{**({"matcher": matcher} if matcher else {}), "hooks": [{**handler, **options}]}]


def is_our_hook(handler: object) -> bool:
    return program.started_by(handler, "hook") is not None


def gate_hooks(settings: Json) -> dict[str, list[Json]]:
    """By event, the hooks that run the gate: ours, and the user's own wrappers."""
    hooks = settings.get("hooks")
    found = {
        event: [
            handler
            for handler in program.handlers(groups)
            if isinstance(handler, dict) and (is_our_hook(handler) or program.wraps_hook(handler))
        ]
        for event, groups in (hooks.items() if isinstance(hooks, dict) else ())
    }
    return {event: handlers for event, handlers in found.items() if handlers}


def set_hooks(settings: Json, table: Json) -> None:
    """Make ``table`` our only hooks. They keep their place, since Codex ties its trust to a position."""
    for event in list(gate_hooks(settings)):
        if event not in table and not _replace_ours(settings["hooks"][event], []):
            json_edit.discard(settings, "hooks", event)
    for event, wanted in table.items():
        groups = json_edit.child(json_edit.child(settings, "hooks"), event, list)
        wrapped = any(map(program.wraps_hook, program.handlers(groups)))
        _replace_ours(groups, [] if wrapped else wanted)


def _replace_ours(groups: list[Json], wanted: list[Json]) -> list[Json]:
    result = []
    for existing in groups:
        hooks = program.handlers([existing])
        others = [handler for handler in hooks if not is_our_hook(handler)]
        if len(others) == len(hooks):
            result.append(existing)
        elif others:
            result.append({**existing, "hooks": others})
        else:
            result, wanted = result + wanted, []
    groups[:] = result + wanted
    return groups


def server_entry(site: Site, present: object, path: Path) -> Json | None:
    """Our MCP server, keeping what the user added to it. None if the name is someone else's."""
    if present is not None and not program.started_by(present, "mcp"):
        site.notes.append(f"{path} has an MCP server of its own named {SERVER}, which was kept.")
        return None
    command, *arguments = site.words("mcp")
    return {**(present if isinstance(present, dict) else {}), "command": command, "args": arguments}


def add_server(site: Site, settings: Json, path: Path) -> None:
    servers = json_edit.child(settings, "mcpServers")
    if entry := server_entry(site, servers.get(SERVER), path):
        servers[SERVER] = entry


def server_in(settings: object, *parents: str) -> object:
    for name in (*parents, "mcpServers", SERVER):
        settings = settings.get(name) if isinstance(settings, dict) else None
    return settings


def remove_server(settings: Json, *parents: str) -> None:
    if program.started_by(server_in(settings, *parents), "mcp"):
        json_edit.discard(settings, *parents, "mcpServers", SERVER)


def peek(site: Site, path: Path, *, comments: bool = False) -> Json:
    """A file that we only consult. If it is unreadable, the host gets nothing from it either."""
    try:
        return json_edit.read(site.edits, path, comments=comments)
    except BadInput:
        return {}


def strongest(site: Site, paths: list[Path], name: str) -> tuple[Path | None, object]:
    """The first of ``paths`` that sets the dotted ``name``, and its value."""
    found = ((path, lookup(peek(site, path, comments=True), name)) for path in paths)
    return next(((path, value) for path, value in found if value is not None), (None, None))


def examine_server(site: Site, host: str, candidates: Iterable[object], checkup: Checkup) -> None:
    """``candidates`` are the entries under our name, strongest first. The gate works without one."""
    entry = next(filter(None, candidates), None)
    name = program.started_by(entry, "mcp")
    fix = f"Run `realitycheck init --host {host}`."
    if entry is None:
        checkup.notices.append(
            f"The MCP server is not registered, so the agent cannot read its evidence. {fix}"
        )
    elif name and not site.can_start(name):
        checkup.problems.append(f"The MCP server runs {name}, which was not found. {fix}")
    else:
        checkup.healthy.append("The MCP server is registered.")
