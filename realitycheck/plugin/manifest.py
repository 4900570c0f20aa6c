"""The plugin's generated files, made from the tables and prompts that init installs."""

import json
from collections.abc import Callable
from pathlib import Path

from realitycheck import __version__
from realitycheck.hosts import SLASH_COMMANDS
from realitycheck.hosts.claude.install import DATA, hook_table
from realitycheck.hosts.program import NAME
from realitycheck.hosts.setup.entries import SERVER

_DESCRIPTION = "A Stop gate for coding agents: unfinished work goes back, with next steps."
_AUTHOR = {"name": "The realitycheck contributors"}


def _json(value: object) -> str:
    return json.dumps(value, indent=2) + "\n"


def marketplace() -> str:
    plugins = [{"name": NAME, "source": "./", "description": _DESCRIPTION}]
    return _json({"name": NAME, "description": _DESCRIPTION, "owner": _AUTHOR, "plugins": plugins})


def plugin() -> str:
    def shipped(folder: str) -> list[str]:
        return sorted(f"./realitycheck/data/{folder}/{path.name}" for path in (DATA / folder).glob("*.md"))

    return _json(
        {
            "name": NAME,
            "version": __version__,
            "description": _DESCRIPTION,
            "author": _AUTHOR,
            "license": "MIT",
            "commands": shipped("commands"),
            "agents": shipped("agents"),
            # Not in a .mcp.json, which would also start the server for whoever works in this checkout.
            "mcpServers": {SERVER: {"command": "${CLAUDE_PLUGIN_ROOT}/hooks/realitycheck", "args": ["mcp"]}},
        }
    )


def hooks() -> str:
    table = {}
    for event in hook_table(NAME):
        # A shell that cannot read the launcher exits 2, which would block.
        command = f'sh "$CLAUDE_PLUGIN_ROOT/hooks/realitycheck" hook {event} || exit 1'
        table[event] = hook_table(command)[event]
        for group in table[event]:
            group["hooks"] = [{**handler, "shell": "bash"} for handler in group["hooks"]]
    return _json({"modules": ["./register.ts"], "hooks": table})


def commands() -> str:
    specs = []
    for name in SLASH_COMMANDS:
        header = _front_matter(DATA / "commands" / f"{name}.md")
        hint = {"argumentHint": header["argument-hint"]} if "argument-hint" in header else {}
        specs.append({"name": name, "description": header["description"], **hint})
    banner = "// Written by scripts/generate.py from realitycheck/data/commands."
    names = f"/^({NAME}:)?({'|'.join(SLASH_COMMANDS)})$/"
    return f"{banner}\nexport const NAMES = {names}\nexport const COMMANDS = {_json(specs)}"


def _front_matter(path: Path) -> dict[str, str]:
    lines = path.read_text(encoding="utf-8").split("---")[1].strip().splitlines()
    return {key: value.strip().strip('"') for key, _, value in (line.partition(":") for line in lines)}


FILES: dict[str, Callable[[], str]] = {
    ".claude-plugin/marketplace.json": marketplace,
    ".claude-plugin/plugin.json": plugin,
    "hooks/hooks.json": hooks,
    "hooks/commands.ts": commands,
}
