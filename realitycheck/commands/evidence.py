"""``evidence``: the last checks, the edits that came after them, and the strongest word that is true."""

import argparse
import os

from realitycheck.commands import options
from realitycheck.evidence.freshness import changed_after, describe_result, strongest_word, unchecked_files
from realitycheck.hosts import AGENT_SHELL_VARIABLES
from realitycheck.ledger.events import Json
from realitycheck.live.find import NoSession
from realitycheck.live.session import Session
from realitycheck.text import one_line

MARKS = {"pass": "✓", "fail": "✗", "unknown": "?"}
_CHECKS_SHOWN = 10
_FILES_SHOWN = 20
_NO_SESSION: Json = {
    "word": "no changes",
    "unchecked_files": [],
    "checks": [],
    "paused": False,
    "hooks": False,
}
_MEANINGS = {
    "tested": "every edit has a passing check after it",
    "implemented locally": "not every edit has a passing check after it",
    "no changes": "the agent has changed no file",
}
_NO_HOOKS = "No hooks record this session: checks are not seen, nor are edits from before its first command."


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_session(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    is_in_a_call = any(map(os.environ.get, AGENT_SHELL_VARIABLES))
    try:
        found = report(options.session_of(args), is_in_a_call=is_in_a_call)
    except NoSession as problem:
        options.print_json(_NO_SESSION) if args.json else print(f"realitycheck: {problem}")
        return 0
    options.print_json(found) if args.json else print(render(found))
    return 0


def report(session: Session, *, is_in_a_call: bool = False) -> Json:
    """``is_in_a_call``: the agent asks from a shell call, whose own edits no hook has reported yet."""
    session.look()
    evidence = session.evidence(os.environ)
    has_hooks = bool(session.row.host) or evidence.timeline.last_hook >= 0
    if is_in_a_call or not has_hooks:
        evidence.timeline.credit_unhooked()
    unchecked = unchecked_files(evidence)
    return {
        "word": strongest_word(evidence, unchecked),
        "unchecked_files": unchecked,
        "checks": [
            {
                "command": run.check.command,
                "kinds": sorted(run.check.kinds),
                "outcome": run.check.outcome,
                "stale": bool(changed_after(evidence, run)),
                "directory": "." if run.folder == evidence.root else evidence.name(run.folder),
                "result": describe_result(run),
            }
            for run in evidence.runs.all[-_CHECKS_SHOWN:]
        ],
        "paused": evidence.paused,
        "hooks": has_hooks,
    }


def render(found: Json) -> str:
    no_checks = "No check has run." if found["hooks"] else _NO_HOOKS
    lines = ["Checks, oldest first:" if found["checks"] else no_checks]
    for check in found["checks"]:
        place = "" if check["directory"] == "." else f" in {one_line(check['directory'], 60)}"
        stale = " · stale" if check["stale"] else ""
        command = one_line(check["command"], 80)
        lines.append(f"  {MARKS[check['outcome']]} {command}{place} · {one_line(check['result'])}{stale}")
    if files := found["unchecked_files"]:
        lines += ["Edited, with no passing check since:", *(f"  {one_line(f)}" for f in files[:_FILES_SHOWN])]
        if len(files) > _FILES_SHOWN:
            lines.append(f"  and {len(files) - _FILES_SHOWN} more")
    is_red = (
        found["word"] == "implemented locally"
        and not files
        and any(c["outcome"] == "fail" for c in found["checks"])
    )
    meaning = "a check has failed and not passed since" if is_red else _MEANINGS[found["word"]]
    if found["word"] == "no changes" and not found["hooks"]:
        meaning = "none was seen since the session's first command"
    lines.append(f'Strongest word: "{found["word"]}" ({meaning})')
    if found["paused"]:
        lines.append("The gate is paused.")
    return "\n".join(lines)
