"""Adds the gate to a host, takes it out again, and checks it."""

import re
from collections.abc import Iterator
from pathlib import Path

from realitycheck.errors import BadInput, Refusal
from realitycheck.hosts import program
from realitycheck.hosts.setup import entries, excludes, json_edit
from realitycheck.hosts.setup.site import SCOPES, Checkup, Installer, Site
from realitycheck.ledger.events import Json

_INSTALL = "Put it on your PATH with `uv tool install` or `pipx install`."


def is_users_own(host: Installer, site: Site) -> bool:
    """In the home folder, a project's settings file is the user's."""
    return host.hooks_file(site).resolve() == host.hooks_file(site.in_scope("user")).resolve()


def install(host: Installer, site: Site) -> None:
    """Work out the edits. ``site.edits.apply()`` makes them."""
    path, local, shared = (
        host.hooks_file(site.in_scope(scope)) for scope in (site.scope, "local", "project")
    )
    if site.scope == "local" and _project_runs_gate(host, site, shared, local):
        site.notes.append(f"{shared} already runs the gate, so no second set of hooks was added.")
        if not excludes.may_write(site, path):
            return
        _write_hooks(host, site, path, {})
    elif not excludes.may_write(site, path):
        raise Refusal(
            f"git tracks {path}, and {host.TITLE} has no other place for one project's private hooks. "
            "Use `--scope project` to share them, or `--scope user` for all your projects."
        )
    else:
        _write_hooks(host, site, path, host.hooks_for(site.words()))
        excludes.claim(site, path)
    if site.scope == "project" and local != path and entries.gate_hooks(entries.peek(site, local)):
        _write_hooks(host, site, local, {})
    host.add(site)
    if host.hooks_file(site) not in host.hook_sources(site):
        site.notes.append(
            f"Start it in {site.root}. {host.TITLE} does not read {path} when it starts in a subfolder."
        )
    site.notes.extend(_doubled(host, site) or _doubled(host, site._replace(cwd=site.root)))
    site.notes.extend(_program_warnings(site))


def uninstall(host: Installer, site: Site) -> None:
    path = host.hooks_file(site)
    if site.scope != "user" and is_users_own(host, site):
        return
    if excludes.may_write(site, path):
        _write_hooks(host, site, path, {})
    host.remove(site)
    excludes.release(site, path)


def wired_files(host: Installer, site: Site) -> dict[Path, dict[str, list[Json]]]:
    """The files that run the gate here, each with its hooks by event."""
    found = {
        path: entries.gate_hooks(entries.peek(site, path, comments=host.ALLOWS_COMMENTS))
        for path in host.hook_sources(site)
    }
    return {path: hooks for path, hooks in found.items() if hooks}


def examine(host: Installer, site: Site, judge_seconds: float) -> Checkup:
    checkup = Checkup([], [], [])
    for path in host.hook_sources(site):
        try:
            json_edit.read(site.edits, path, comments=host.ALLOWS_COMMENTS)
        except BadInput as error:
            checkup.problems.append(str(error))
    wired = wired_files(host, site)
    events = {event for hooks in wired.values() for event in hooks}
    for path, hooks in wired.items():
        fix = f"Run `realitycheck init {_options(host, site, path)}`."
        problems = [f"{fault} {fix}" for fault in _hook_problems(host, hooks, events, judge_seconds)]
        problems += [f"{fault} {fix}" for fault in _outdated_matchers(host, site, path)]
        problems += [
            f"the hooks run {name}, which was not found. {_INSTALL if name == program.NAME else fix}"
            for name in _programs(hooks)
            if not site.can_start(name)
        ]
        checkup.problems.extend(f"{path}: {problem}" for problem in problems)
        if not problems:
            checkup.healthy.append(f"The hooks are in {path}.")
    checkup.problems.extend(_doubled(host, site))
    if not host.examine(site, checkup) and not wired:
        checkup.problems.append(
            f"{host.TITLE} does not run the gate in {site.cwd}. Run `realitycheck init --host {host.NAME}`."
        )
    return checkup


def how_to_remove(host: Installer, site: Site, path: Path) -> str:
    if not _programs(wired_files(host, site)[path]):
        return f"The hooks in {path} are your own, so remove them by hand."
    return f"Run `realitycheck uninstall {_options(host, site, path)}`."


def _write_hooks(host: Installer, site: Site, path: Path, table: Json) -> None:
    with json_edit.editing(site.edits, path, comments=host.ALLOWS_COMMENTS) as settings:
        entries.set_hooks(settings, table)


def _programs(hooks: dict[str, list[Json]]) -> list[str]:
    names = (program.started_by(handler, "hook") for handlers in hooks.values() for handler in handlers)
    return sorted({name for name in names if name})


def _project_runs_gate(host: Installer, site: Site, shared: Path, local: Path) -> bool:
    hooks = wired_files(host, site).get(shared)
    separate = shared != local or excludes.is_tracked(shared)
    return bool(hooks and separate and all(map(site.can_start, _programs(hooks))))


def _options(host: Installer, site: Site, path: Path) -> str:
    """The options of init and uninstall that reach ``path``."""
    scopes = [scope for scope in SCOPES if host.hooks_file(site.in_scope(scope)) == path] or ["local"]
    if scopes == ["local", "project"]:
        bare = _programs(wired_files(host, site)[path]) == [program.NAME]
        scopes = ["project" if bare else "local"]
    return f"--host {host.NAME} --scope {scopes[-1]}"


def _doubled(host: Installer, site: Site) -> list[str]:
    live = {
        path: hooks[host.STOP_EVENT][0]["command"]
        for path, hooks in wired_files(host, site).items()
        if host.STOP_EVENT in hooks and all(map(site.can_start, _programs(hooks)))
    }
    if len(set(live.values()) if host.MERGES_EQUAL_HOOKS else live) < 2:
        return []
    personal = next((path for path in live if not excludes.is_tracked(path)), next(iter(live)))
    return [
        f"{' and '.join(map(str, live))} each run the gate, so every stop is judged and counted twice. "
        f"Keep one. {how_to_remove(host, site, personal)}"
    ]


def _program_warnings(site: Site) -> list[str]:
    name = site.words()[0]
    if not site.can_start(name):
        return [f"{name} is not on your PATH, so the hooks cannot start. {_INSTALL}"]
    if "/archive-v" in name or "/pipx/.cache/" in name:
        return [f"{name} is in a cache that may be cleaned. {_INSTALL} Then run init again."]
    return []


def _outdated_matchers(host: Installer, site: Site, path: Path) -> Iterator[str]:
    """Settings outlive an upgrade, and a tool that sets off no hook leaves no evidence."""
    settings = entries.peek(site, path, comments=host.ALLOWS_COMMENTS)
    present = entries.gate_hooks(settings)
    for event, patterns in host.TOOLS.items():
        groups = settings["hooks"][event] if event in present else []
        ours = [group for group in groups if any(map(entries.is_our_hook, program.handlers([group])))]
        tools = filter(str.isidentifier, patterns)
        missed = [tool for tool in tools if not any(_matches(group.get("matcher"), tool) for group in ours)]
        if ours and missed:
            yield f"the {event} hook does not match {', '.join(missed)}."


def _matches(matcher: object, tool: str) -> bool:
    try:
        return matcher in (None, "*") or bool(re.search(str(matcher), tool))
    except re.error:  # the host's own dialect, which we cannot judge
        return True


def _hook_problems(
    host: Installer, hooks: dict[str, list[Json]], wired_events: set[str], judge_seconds: float
) -> list[str]:
    problems = []
    table = host.hooks_for([program.NAME])
    if missing := [event for event in table if event not in wired_events]:
        problems.append(f"there is no hook for {', '.join(missing)}.")
    if repeated := [event for event, handlers in hooks.items() if len(handlers) > 1]:
        problems.append(f"the gate is hooked to {', '.join(repeated)} more than once.")
    for handler in hooks.get(host.STOP_EVENT, ()):
        timeout = handler.get("timeout", host.DEFAULT_STOP_TIMEOUT)
        if isinstance(timeout, int | float) and timeout <= judge_seconds * host.TIMEOUT_UNITS_PER_SECOND:
            problems.append(
                f"{host.STOP_EVENT} would time out before the judge's {judge_seconds:g} seconds are up."
            )
    if any(handler.get("async") for handlers in hooks.values() for handler in handlers):
        problems.append("a hook is async, so it is not waited for and evidence is lost.")
    return problems
