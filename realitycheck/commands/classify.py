"""Explains why a command does or does not count as a check."""

import argparse
import json
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from realitycheck.config.load import load_config
from realitycheck.errors import BadInput
from realitycheck.evidence.checks import KINDS, CheckRun, find_checks, out_of_sight, overall_outcome
from realitycheck.evidence.checks.recognise import asks_for_information
from realitycheck.evidence.shell import Step, is_inert, may_edit, read_script
from realitycheck.ledger.events import Json, Shell
from realitycheck.text import decode, one_line
from realitycheck.workspace.locate import project_root

_FIELDS = {
    "command": (str, "a string"),
    "output": (str, "a string"),
    "is_error": (bool, "true or false"),
    "exit_code": (int, "a whole number"),
    "run_in_background": (bool, "true or false"),
}
_QUOTED = 'in quotes, as in: realitycheck classify "npm test"'
_EXAMPLE = """give one object a line, such as {"command": "pytest -q", "exit_code": 0}"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "command",
        nargs="?",
        metavar="COMMAND",
        help="a shell command, in quotes; without it, JSON lines on stdin",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON line for each command")
    parser.set_defaults(advice_on_extra_words=f"Give the whole command {_QUOTED}")


def run(args: argparse.Namespace) -> int:
    own_commands = load_config(project_root(os.getcwd()), os.environ).values["checks"]["commands"]
    for record in _read_records() if args.command is None else [{"command": args.command}]:
        call = as_call(record)
        if args.json:
            print(json.dumps(classify(call, own_commands)))
        else:
            print("\n".join(_explain(call, find_checks(call, own_commands))))
    return 0


def as_call(record: Mapping[str, Any]) -> Shell:
    call = Shell(
        kind="shell",
        command=record["command"],
        output=record.get("output") or "",
        exit_code=record.get("exit_code"),
        is_error=record.get("is_error"),
        tail_lost=record.get("output") is None,  # no output given is not the same as silence
    )
    if record.get("run_in_background"):
        call["background"] = "unnamed"
    return call


def classify(call: Shell, own_commands: Mapping[str, Sequence[str]]) -> Json:
    runs = find_checks(call, own_commands)
    return {
        "kinds": [kind for kind in KINDS if any(kind in one.kinds for one in runs)],
        "exit_trustworthy": all(one.exit_trustworthy for one in runs) if runs else None,
        "outcome": overall_outcome(call, runs),
    }


def _read_records() -> list[Json]:
    if sys.stdin is None or sys.stdin.isatty():
        raise BadInput(f"no command to classify; give one {_QUOTED}")
    lines = re.split(r"\r\n?|\n", decode(sys.stdin.buffer.read()))
    return [_record(number, line) for number, line in enumerate(lines, 1) if line.strip()]


def _record(number: int, line: str) -> Json:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        raise BadInput(f"line {number} is not JSON; {_EXAMPLE}") from None
    if not isinstance(record, dict) or record.get("command") is None:
        raise BadInput(f'line {number} has no "command"; {_EXAMPLE}')
    for field, (expected, wording) in _FIELDS.items():
        if record.get(field) is not None and type(record[field]) is not expected:
            raise BadInput(f'line {number}: "{field}" has the wrong type; make it {wording}')
    return record


def _explain(call: Shell, runs: Sequence[CheckRun]) -> Iterator[str]:
    script, waiting = read_script(call["command"]), list(runs)
    has_result = not call["tail_lost"] or call["exit_code"] is not None or call["is_error"] is not None
    for step in script.steps:
        if waiting and waiting[0].command == step.text:
            yield one_line(step.text)
            yield from (f"  {one_line(line)}" for line in _describe(waiting.pop(0), has_result))
        elif step.text:
            yield f"{one_line(step.text)}\n  not a check: {_why_not(step)}"
    if not script.understood:
        yield "This command is too large or not valid bash, so its exit status is not trusted."
    elif not any(step.text for step in script.steps):
        yield "This command runs no program, so it is not a check."


def _describe(run: CheckRun, has_result: bool) -> Iterator[str]:
    yield f"a check: {', '.join(kind for kind in KINDS if kind in run.kinds)} ({run.runner})"
    if run.directory != ".":
        yield f"runs in: {run.directory}"
    if narrowing := (*run.packages, *run.targets, *run.filters):
        yield f"covers only: {', '.join(narrowing)}"
    if run.exit_trustworthy:
        yield "exit status: trusted, since the command exits 0 only if this check passes"
    else:
        yield "exit status: hidden, since the command can exit 0 when this check fails; the output decides"
    if run.edits_after:
        yield "a later step may edit files, which would make the result stale"
    if run.on_stash:
        yield "runs on stashed or checked-out content, so it says nothing of the work"
    if has_result:
        detail = run.summary or run.why_unknown.replace("_", " ")
        yield f"outcome: {run.outcome}" + (f" ({detail})" if detail else "")


def _why_not(step: Step) -> str:
    if asks_for_information(step.argv):
        return "with these options it reaches no verdict"
    if may_edit(step):
        return "it may edit files"
    if is_inert(step) or not out_of_sight(step.text):
        return "it tests, builds and lints nothing"
    return "no known check runs this way; if it is one, add it to checks.commands in the config"
