"""Writes the files that restate the code: hooks, plugin manifests, the default config and references."""

import argparse
import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from realitycheck.commands import parser as command_line
from realitycheck.config.schema import KEYS
from realitycheck.config.sources import MAX_FILE_BYTES
from realitycheck.config.template import commented_defaults, restriction
from realitycheck.config.toml_edit import inline
from realitycheck.hosts import HOSTS, program
from realitycheck.hosts.setup.site import installer
from realitycheck.plugin import manifest

ROOT = Path(__file__).resolve().parents[1]
BANNER = "<!-- Written by scripts/generate.py. Change the code or that script, then run it. -->"

CONFIGURATION = """\
# Configuration

realitycheck works with no config file. `realitycheck config show` prints each value in effect and where it came from, and `config set` changes one and keeps the file's comments.

```sh
realitycheck config set judge.strictness strict
realitycheck config set checks.require '["test", "lint"]'
realitycheck config set judge.model opus --scope user
```

[config/](../config) has the commented defaults and examples for a strict gate, rules only and CI.

## Where settings come from

Strongest first. Each key takes its whole value from the strongest source that sets it, so lists and tables are not merged.

| Source | Place |
|---|---|
| Variables | `REALITYCHECK_` and the key in capitals, with `_` for the dot: `REALITYCHECK_JUDGE_BACKEND=off`. Lists and tables are written as TOML or JSON. An empty variable is unset. |
| The project | `.claude/realitycheck.toml`, then `realitycheck.toml` |
| The project, in the older JSON form | `.claude/realitycheck.config.json`, then `realitycheck.config.json` |
| The user | `~/.config/realitycheck/config.toml`, or the same under `$XDG_CONFIG_HOME` |

Project files are looked for in the folder where the agent was started and in each folder up to the root of the work tree; the nearest wins. All three hosts use the same files. A file may be up to {kilobytes} KB.

The config is pinned at each of your prompts. An agent that edits it changes nothing for that turn, and the edit is reported. This is not a security boundary: an agent with a shell can do whatever you can.

A wrong value or an unknown key is reported with its file and fix, and the next source applies. `config show` then exits 2 and `doctor` exits 1. A hook tells you and carries on.

## Keys

A cloned repository must not be able to run a program, redirect a key or send code out, so some keys come only from your own file or a variable.

{keys}

## The older JSON form

| JSON key | Becomes |
|---|---|
| `judge.model` | `judge.model` |
| `judge.timeout`, in milliseconds | `judge.timeout_seconds`, cut to its limit |
| `judge.maxTokens` | `judge.max_tokens` |
| `judge.executable` | nothing in a project's file; set it in your own |
| `limits.maxConsecutiveFailures`, `maxTotalAttempts`, `noProgressThreshold` | the three limits |
| `git.enabled` or `git.includeDiff`, when false | `judge.include_diff = false` |
| `debug`, `debug.enabled` | `debug` |
| `debug.dryRun`, when true | `mode = "warn"` |

Other keys, such as those under `storage` and `performance`, have no effect. `doctor` lists them as notes.
"""  # noqa: E501

COMMANDS = """\
# Commands

Exit 0 is success, 1 a refusal or a failed gate, and 2 bad usage or unreadable input. `hook` always exits 0, and a bare `realitycheck` with piped input does what `hook` does.

`pause` and `drop` are yours: they are refused in an agent's shell.

With `--json`, these fields are stable. Later releases may add others.

| Command | Fields |
|---|---|
| `status` | `session`, `outcome` (of the last stop, or null), `cause`, `attempts`, `paused`, `notes`; `directives`, each with `number`, `text`, `open` and `state`; `findings`, each with `rule`, `message` and `next_step`; `judge`, with `calls`, `tokens`, `budget_tokens` and `seconds` |
| `evidence` | `word` (`tested`, `implemented locally` or `no changes`), `unchecked_files`, `paused`; `checks`, each with `command`, `kinds`, `outcome`, `stale`, `directory` and `result` |
| `sessions` | a list, the latest first, each with `session`, `host`, `updated`, `outcome` and `prompt` |
| `config show` | the config in effect, nested as in the file |

The pages on [checks](checks.md), [replay](replay.md), [plans](plans.md) and [assumptions](assumptions.md) describe the other commands' output, and [accuracy](accuracy.md#score-a-judge) that of `score`.
"""  # noqa: E501


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in [header, *rows]]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def drop_in(host: str) -> str:
    return json.dumps({"hooks": installer(host).hooks_for([program.NAME])}, indent=2) + "\n"


def configuration_page() -> str:
    rows = [
        [
            f"`{key.name}`",
            f"`{inline(key.default)}`",
            key.type.allowed,
            f"{key.help} {restriction(key)}".strip(),
        ]
        for key in KEYS.values()
    ]
    keys = table(["Key", "Default", "Allowed", "Meaning"], rows)
    return f"{BANNER}\n{CONFIGURATION.format(keys=keys, kilobytes=MAX_FILE_BYTES // 1024)}"


def spelling(action: argparse.Action) -> str:
    choices = "|".join(map(str, action.choices or ()))
    value = str(action.metavar or choices or action.dest.upper())
    if action.option_strings:
        return action.option_strings[-1] + ("" if action.nargs == 0 else f" {value}")
    forms = {"?": f"[{value}]", "*": f"[{value}...]", "+": f"{value}...", argparse.REMAINDER: f"[{value}...]"}
    return forms.get(str(action.nargs), value)


def meaning(action: argparse.Action) -> str:
    return ((action.help or "") % vars(action)).replace("<", "&lt;")  # or <id> would vanish as a tag


def sections(parser: argparse.ArgumentParser, depth: int) -> Iterator[str]:
    """Built from the actions, as argparse's own help text differs between Python versions."""
    for branches in parser._actions:
        if not isinstance(branches, argparse._SubParsersAction):
            continue
        for choice in branches._choices_actions:
            command = branches.choices[choice.dest]
            left_out = (argparse._HelpAction, argparse._SubParsersAction)
            actions = [
                action
                for action in command._actions
                if not isinstance(action, left_out) and action.help != argparse.SUPPRESS
            ]
            summary = (choice.help or "").replace("%%", "%")
            yield f"{'#' * depth} {command.prog.removeprefix('realitycheck ')}"
            yield f"{summary[:1].upper()}{summary[1:]}."
            if actions:
                rows = [[f"`{spelling(action)}`", meaning(action)] for action in actions]
                yield table(["Argument", "Meaning"], rows)
            yield from sections(command, depth + 1)


def commands_page() -> str:
    body = "\n\n".join(sections(command_line.build(list(command_line.VERBS)), 2))
    return f"{BANNER}\n{COMMANDS}\n{body}\n"


FILES: dict[str, Callable[[], str]] = {
    **{f"hooks/{host}.json": partial(drop_in, host) for host in HOSTS},
    **manifest.FILES,
    "config/realitycheck.toml": commented_defaults,
    "docs/configuration.md": configuration_page,
    "docs/commands.md": commands_page,
}


def main(arguments: list[str], root: Path = ROOT) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if a file is out of date")
    parser.add_argument("files", nargs="*", metavar="FILE", help=f"any of {', '.join(FILES)} (default: all)")
    args = parser.parse_args(arguments)
    if unknown := set(args.files) - set(FILES):
        parser.error(f"not a generated file: {', '.join(sorted(unknown))}")
    drifted = False
    for name in args.files or FILES:
        path, text = root / name, FILES[name]()
        if path.exists() and path.read_text(encoding="utf-8") == text:
            continue
        if args.check:
            drifted = True
            print(f"{name} is out of date. Run scripts/generate.py.", file=sys.stderr)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")
            print(f"wrote {name}")
    return int(drifted)


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
