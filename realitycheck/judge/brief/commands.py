"""The commands that ran and how they ended. The latest get the most room: they speak of the final state."""

from itertools import groupby

from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.freshness import describe_result
from realitycheck.evidence.runs import Run
from realitycheck.judge.brief.markup import quoted
from realitycheck.ledger.events import Shell
from realitycheck.ledger.masking import WITHHELD, without_written_secrets
from realitycheck.ledger.redact import mentions_secret_file, redact
from realitycheck.text import both_ends, one_line, plain

_IN_FULL_SHARE = 0.8  # of the room; the rest lists earlier commands, one line each
_COMMAND_CHARACTERS = 5_000
_OUTPUT_CHARACTERS = 2_000
_ALWAYS_IN_FULL = 4
_LOOKS = (
    "cat ",
    "sed -n",
    "rg ",
    "grep ",
    "ls",
    "find ",
    "head ",
    "nl ",
    "git diff",
    "git show",
    "git log",
    "wc ",
)


def describe(evidence: Evidence, since: int, room: int, with_contents: bool, diff: str) -> str:
    commands = [command for command in evidence.runs.commands if command.event_index >= since]
    runs: dict[int, list[Run]] = {}
    for run in evidence.runs.all:
        runs.setdefault(run.index, []).append(run)
    added = {line[1:] for line in diff.split("\n") if line.startswith("+")}
    entries: list[str] = []
    left = room
    for index, call in reversed(commands):
        checks = runs.get(index, [])
        # Browsing the code on the way to an edit says little once the diff is there.
        is_browsing = bool(added) and not checks and len(entries) >= _ALWAYS_IN_FULL and _is_a_look(call)
        if with_contents and not is_browsing and left > room * (1 - _IN_FULL_SHARE):
            entry = _in_full(call, added, room)
        else:
            entry = f"$ {one_line(_command(call).partition(chr(10))[0], 140)}"
        entry += f"\n= {_ending(call, checks)}"
        left -= len(entry) + 1
        if left < 0:
            entries.append(f"[… {len(commands) - len(entries)} earlier commands cut …]")
            break
        entries.append(entry)
    return quoted("\n".join(reversed(entries))) or "No command ran."


def _is_a_look(call: Shell) -> bool:
    return call["command"].startswith(_LOOKS) and "<<" not in call["command"]


def _in_full(call: Shell, added: set[str], room: int) -> str:
    """Each line is marked as command or output, so that neither can pose as a result."""
    command = both_ends(_without_repeats(_command(call), added), min(_COMMAND_CHARACTERS, room // 6), 0.6)
    output = WITHHELD if mentions_secret_file(call["command"]) else redact(plain(call["output"])).strip()
    lines = ["$ " + command.replace("\n", "\n> ")]
    shown = both_ends(_without_repeats(output, added), min(_OUTPUT_CHARACTERS, room // 10))
    return "\n".join([*lines, *(f"| {line}" for line in shown.split("\n") if line.strip())])


def _without_repeats(text: str, added: set[str]) -> str:
    """A heredoc or a cat of a file that the diff already shows."""
    kept: list[str] = []
    for is_repeat, group in groupby(text.split("\n"), added.__contains__):
        lines = list(group)
        kept += [f"[… {len(lines)} lines as in the diff …]"] if is_repeat and len(lines) > 8 else lines
    return "\n".join(kept)


def _command(call: Shell) -> str:
    return redact(plain(without_written_secrets(call["command"])))


def _ending(call: Shell, runs: list[Run]) -> str:
    if "background" in call:
        ending = "still running in the background"
    elif call["exit_code"] is not None:
        ending = f"exit {call['exit_code']}"
    else:
        ending = {True: "failed", False: "exit 0", None: "exit status unknown"}[call["is_error"]]
    checks = "".join(f"; {one_line(run.check.runner, 40)} {one_line(describe_result(run))}" for run in runs)
    return ending + checks + (" (run by a subagent)" if "agent" in call else "")
