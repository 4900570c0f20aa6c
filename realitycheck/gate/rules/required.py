"""The checks that the config demands after any change to code."""

from collections.abc import Iterator

from realitycheck.evidence.checks.model import KINDS
from realitycheck.evidence.coverage import covers
from realitycheck.evidence.freshness import (
    changed_after,
    describe_result,
    edited_code,
    latest_runs,
    standing_failures,
)
from realitycheck.evidence.runs import Run
from realitycheck.evidence.timeline import Version
from realitycheck.gate.rules.case import Case, Objection, command_of, listing, objection


def required_check(case: Case) -> Iterator[Objection]:
    evidence, required = case.evidence, case.config["checks"]["require"]
    if not required or case.is_handing_over or case.reading.admits_failure:
        return
    code = edited_code(evidence, evidence.open_since)
    for wanted in required if code else ():
        runs = [run for run in latest_runs(evidence) if _is_run_of(wanted, run)]
        if _has_passed(case, runs, code):
            continue
        if runs and runs[-1].check.could_not_start and case.reading.admits_unverified:
            continue
        name = f"a {wanted} check" if wanted in KINDS else f"`{wanted}`"
        changed, fact = listing([evidence.name(version.file) for version in code]), "it has not run"
        if runs:
            late = ", but not on the present content of them all" if runs[-1].check.outcome == "pass" else ""
            fact = f"{command_of(runs[-1])} {describe_result(runs[-1])}{late}"
        yield objection(
            "required_check",
            wanted,
            f"This project requires {name} after a change to {changed}, and {fact}.",
            f"Run {command_of(runs[-1]) if runs and wanted in KINDS else name} and make it pass, "
            "or say what keeps it from passing.",
        )


def _is_run_of(wanted: str, run: Run) -> bool:
    if wanted in KINDS:
        return wanted in run.check.kinds
    is_narrowed = bool(run.check.filters) or any(target not in wanted for target in run.check.targets)
    words = f" {' '.join(wanted.split())} "
    return not is_narrowed and any(words in f" {text} " for text in (run.check.command, run.call["command"]))


def _has_passed(case: Case, runs: list[Run], code: list[Version]) -> bool:
    evidence = case.evidence
    fresh = [run for run in runs if run.check.outcome == "pass" and not changed_after(evidence, run)]
    if not fresh or any(run is failure for failure in standing_failures(evidence) for run in runs):
        return False
    # A check of the whole project answers for files in any language; one package's does not.
    whole = [run for run in fresh if run.folder == run.root and not run.check.targets + run.check.packages]
    return all(any(run.root == v.root for run in whole) or any(covers(run, v) for run in fresh) for v in code)
