"""Puts recognition and outcome together for one recorded command."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from realitycheck.evidence.checks.model import Check, CheckRun, Outcome
from realitycheck.evidence.checks.outcome import Reading, Result, exited_zero, is_running
from realitycheck.evidence.checks.recognise import (
    OwnCommands,
    asks_for_information,
    may_hold_check,
    recognise,
)
from realitycheck.evidence.shell import Step, is_inert, may_edit, read_script
from realitycheck.evidence.shell.effects import git_verb
from realitycheck.evidence.shell.model import word_set
from realitycheck.evidence.shell.state import join
from realitycheck.ledger.events import Shell

_HOUSEKEEPING = word_set(
    "install i ci add remove uninstall update upgrade sync lock init new venv list ls show view info why "
    "outdated tree version get mod env fetch restore clean config tasks pull images ps"
)
_SYNTAX_ONLY = (
    r"py_compile|compileall|json\.tool|(?:ba|z)?sh -n$|node (?:--check|-c)$|(?:ruby|perl) -c$|php -l$"
)
_PACKAGE_TOOLS = word_set(
    "npm pnpm yarn bun uv poetry pipenv pdm conda mamba micromamba cargo go bundle composer dotnet mise "
    "rustup playwright docker"
)


def find_checks(call: Shell, own_commands: Mapping[str, Sequence[str]]) -> list[CheckRun]:
    """The checks of one shell call, in order. ``own_commands`` gives the kinds of the project's own."""
    own = tuple((command, tuple(kinds)) for command, kinds in own_commands.items())
    checks = _checks(call["command"], own)
    if not checks:
        return []
    script = read_script(call["command"])
    if is_running(call):
        results = dict.fromkeys(checks, Result("unknown", "running"))
    else:
        results = Reading(script, checks, call).results()
    edits = [n for n, step in enumerate(script.steps) if _edits(step, n in checks)]
    baselines = _baselines(script.steps)
    runs = []
    for index, check in checks.items():
        outcome, why_unknown, summary, could_not_start = results[index]
        if check.needs_summary and (summary is None or summary.passed is None):
            continue
        runs.append(
            CheckRun(
                command=script.steps[index].text,
                runner=check.runner,
                kinds=check.kinds | summary.kinds if check.vague and summary else check.kinds,
                directory=check.directory,
                targets=_relative_targets(check, call.get("cwd", ".")),
                filters=check.filters,
                packages=check.packages,
                exit_trustworthy=script.vouches_for(index) and not check.always_zero,
                outcome=outcome,
                why_unknown=why_unknown,
                could_not_start=could_not_start,
                summary=summary.text if summary else "",
                passed=summary.passed if summary else None,
                failed=summary.failed if summary else None,
                skipped=summary.skipped if summary else None,
                edits_before=any(n <= index for n in edits),
                edits_after=any(n > index for n in edits),
                on_stash=index in baselines,
            )
        )
    return runs


def overall_outcome(call: Shell, runs: Sequence[CheckRun]) -> Outcome:
    """One word for all the checks of a call."""
    outcomes = {run.outcome for run in runs}
    if "fail" in outcomes:
        return "fail"
    # In "a && b" one of them failed, even if the output does not say which.
    unexplained = [run for run in runs if run.why_unknown == "hidden" and run.exit_trustworthy]
    if len(unexplained) > 1 and exited_zero(call) is False:
        return "fail"
    return "pass" if outcomes == {"pass"} else "unknown"


@lru_cache(maxsize=4096)
def out_of_sight(command: str) -> bool:
    """Whether the command may run or report checks that cannot be recognised."""
    script = read_script(command)
    return not script.understood or any(not _accounted_for(step) for step in script.steps)


@lru_cache(maxsize=4096)
def _checks(command: str, own: OwnCommands) -> dict[int, Check]:
    if not may_hold_check(command, own):
        return {}
    found = ((index, recognise(step, own)) for index, step in enumerate(read_script(command).steps))
    return {index: check for index, check in found if check}


def _accounted_for(step: Step) -> bool:
    check = recognise(step)
    if check:
        return not check.needs_summary
    if is_inert(step) or (asks_for_information(step.argv) and "--watch" not in step.argv):
        return True
    operands = [word for word in step.argv[1:] if not word.startswith("-")]
    if re.match(_SYNTAX_ONLY, " ".join((step.program, *step.argv[1:2]))):
        return True
    if step.program == "gh":
        return operands[:1] not in (["run"], ["api"], ["workflow"]) and not re.search(
            r"(?i)\b(?:checks|status)|rollup",
            " ".join(step.argv[1:3]) + " ".join(w for w in step.argv[3:] if " " not in w),
        )
    if step.program in _PACKAGE_TOOLS and (
        not operands or operands[0] in _HOUSEKEEPING or operands[0] == "pip"
    ):
        return True
    return may_edit(step._replace(writes=())) and not re.search(
        r"\bassert|subprocess", f"{step.text}{step.stdin}"
    )


def _edits(step: Step, is_check: bool) -> bool:
    # Where a check's own output is saved, it is a log, whatever its name.
    return may_edit(step._replace(writes=()) if is_check else step)


def _baselines(steps: Sequence[Step]) -> set[int]:
    """The steps that run while the work is stashed, or other content is checked out."""
    away, stashed, switched = set(), False, False
    for index, step in enumerate(steps):
        verb, *rest = git_verb(step.argv[1:]) if step.program == "git" else ("",)
        if verb == "stash" and may_edit(step):
            stashed = rest[:1] not in (["pop"], ["apply"])
            switched = switched and stashed
        elif verb in ("checkout", "switch") and may_edit(step) and rest[:1] not in (["--"], ["."]):
            switched = not switched and not {"-", "--ours", "--theirs"}.intersection(rest)
        elif stashed or switched:
            away.add(index)
    return away


def _relative_targets(check: Check, cwd: str) -> tuple[str, ...]:
    base = join(cwd.replace("\\", "/"), check.directory)
    targets = [
        posixpath.relpath(target, base) if target.startswith("/") and base.startswith("/") else target
        for target in check.targets
    ]
    return () if "." in targets else tuple(targets)
