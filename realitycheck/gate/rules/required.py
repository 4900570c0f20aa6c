"""The checks that the config demands after any change to code."""

from collections.abc import Iterator

from realitycheck.evidence.checks.model import KINDS, CheckRun
from realitycheck.evidence.coverage import covers, kinds_proved, selection
from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.freshness import (
    changed_after,
    describe_result,
    edited_code,
    latest_runs,
    standing_failures,
)
from realitycheck.evidence.runs import Run, checks_in
from realitycheck.evidence.timeline import Version, absolute
from realitycheck.gate.rules.case import Case, Objection, command_of, listing, objection

_MERE_MANNER = frozenset(("-m", "-q", "-v", "--quiet", "--verbose", "--"))


def required_check(case: Case) -> Iterator[Objection]:
    evidence, reading, required = case.evidence, case.reading, case.config["checks"]["require"]
    code = edited_code(evidence, evidence.open_since) if required and not case.is_handing_over else []
    for wanted in required if code else ():
        unmet = (
            runs for runs in _runs_by_part(evidence, wanted) if not _has_passed(evidence, runs, code, wanted)
        )
        runs = next(unmet, None)
        if runs is None:
            continue
        has_failed = any(run.check.outcome == "fail" for run in runs)
        was_tried = has_failed or (bool(runs) and runs[-1].check.outcome == "unknown")
        if was_tried and (reading.admits_failure or reading.admits_unverified):
            continue
        name = f"a {wanted} check" if wanted in KINDS else f"`{wanted}`"
        changed, fact = listing([evidence.name(version.file) for version in code]), "it has not run"
        is_rerun = bool(runs) and wanted in KINDS and (has_failed or bool(changed_after(evidence, runs[-1])))
        if runs:
            late = ", but not on all of the present content" if runs[-1].check.outcome == "pass" else ""
            fact = f"{command_of(runs[-1])} {describe_result(runs[-1])}{late}"
        yield objection(
            "required_check",
            wanted,
            f"This project requires {name} after a change to {changed}, and {fact}.",
            f"Run {command_of(runs[-1]) if is_rerun else name} and make it pass, "
            "or say what keeps it from passing.",
            rests_on_silence=has_failed and not reading.passing,
        )


def _runs_by_part(evidence: Evidence, wanted: str) -> list[list[Run]]:
    """The runs of each check that ``wanted`` stands for: ``ruff check && mypy`` is two."""
    runs = latest_runs(evidence)
    if wanted in KINDS:
        return [[run for run in runs if wanted in (kinds_proved(run) if _passed(run) else run.check.kinds)]]
    return [
        [run for run in runs if _is_run_of(part, run)]
        for part in checks_in(wanted, evidence.runs.own_commands)
    ]


def _passed(run: Run) -> bool:
    return run.check.outcome == "pass"


def _is_run_of(wanted: CheckRun, run: Run) -> bool:
    """The same runner with the same options and no narrower aim, however it was launched."""
    check = run.check
    options = {word for word in wanted.command.split() if word.startswith("-")} - _MERE_MANNER
    if check.runner != wanted.runner or not options <= set(check.command.split()):
        return False
    if wanted.directory != "." and run.folder != absolute(run.root, wanted.directory):
        return False
    has_targets = set(check.targets) >= set(wanted.targets) if wanted.targets else not selection(run)
    has_packages = not check.packages or not wanted.packages or set(check.packages) >= set(wanted.packages)
    return (has_targets or not check.targets) and has_packages and set(check.filters) <= set(wanted.filters)


def _has_passed(evidence: Evidence, runs: list[Run], code: list[Version], wanted: str) -> bool:
    fresh = [run for run in runs if _passed(run) and not changed_after(evidence, run)]
    if not fresh or any(run is failure for failure in standing_failures(evidence) for run in runs):
        return False
    if wanted not in KINDS and any(
        part.targets or part.packages or part.directory != "."
        for part in checks_in(wanted, evidence.runs.own_commands)
    ):
        return True  # the config itself has aimed it
    # A check of the whole project answers for files in any language; one package's does not.
    whole = {
        run.root for run in fresh if run.folder == run.root and not (selection(run) or run.check.packages)
    }
    return all(version.root in whole or any(covers(run, version) for run in fresh) for version in code)
