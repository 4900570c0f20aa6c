"""The rules that hold the final message against the checks that ran."""

from collections.abc import Iterator

from realitycheck.evidence.checks import out_of_sight, read_summary
from realitycheck.evidence.claims import Claim
from realitycheck.evidence.coverage import includes
from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.freshness import (
    changed_after,
    describe_result,
    latest_runs,
    standing_failures,
    vouches_for,
)
from realitycheck.evidence.requests import wants_failing_test
from realitycheck.evidence.runs import Run
from realitycheck.gate.rules.case import Case, Objection, command_of, listing, objection
from realitycheck.ledger.events import Event
from realitycheck.text import one_line

_NOUNS = {"test": "test", "typecheck": "type check", "build": "build", "lint": "lint", "any": "check"}


def failing_check(case: Case) -> Iterator[Objection]:
    evidence, reading = case.evidence, case.reading
    if reading.admits_failure or not (reading.passing or reading.says_done):
        return
    for run in standing_failures(evidence)[-3:]:
        claim = next((c for c in _own_claims(case) if _is_about(c, run) and not c.scoped), None)
        if _proof_may_be_hidden(evidence, run.index + 1) and changed_after(evidence, run):
            continue
        if claim is None and not _spoils_done(case, run):
            continue
        said = _said(claim) if claim else "The work is presented as done"
        yield objection(
            "failing_check",
            f"{run.folder} {run.check.command}",
            f"{said}, but the latest run of {command_of(run)} {describe_result(run)}.",
            f"Fix the cause and run {command_of(run)} again, or say plainly that it fails.",
            rests_on_silence=claim is None,
        )


def stale_check(case: Case) -> Iterator[Objection]:
    evidence = case.evidence
    for claim in _own_claims(case):
        passes = [run for run in _runs_for(evidence, claim) if run.check.outcome == "pass"]
        for run in reversed(passes):
            changed = [
                version
                for version in changed_after(evidence, run)
                if not any(vouches_for(evidence, other, version) for other in passes)
            ]
            if not changed:
                continue
            # One that a later request never touched is not what this claim is about.
            is_current = run is passes[-1] or any(v.index >= evidence.open_since for v in changed)
            if (
                is_current
                and not run.uncertain
                and not _proof_may_be_hidden(evidence, max(v.index for v in changed))
            ):
                names = listing([evidence.name(version.file) for version in changed])
                yield objection(
                    "stale_check",
                    f"{run.folder} {run.check.command}",
                    f"{_said(claim)}, but {names} changed after {command_of(run)} last passed.",
                    f"Run {command_of(run)} again, and report what it says now.",
                )
                break


def unproven_check(case: Case) -> Iterator[Objection]:
    evidence = case.evidence
    for claim in _own_claims(case):
        runs = _runs_for(evidence, claim)
        known = [run for run in runs if run.check.outcome != "unknown" and not run.check.could_not_start]
        if any(run.check.outcome == "pass" for run in known) or (known and known[-1] is runs[-1]):
            continue
        if _proof_may_be_hidden(evidence, evidence.unfinished_since):
            continue
        noun = _NOUNS[claim.kind]
        if runs:
            last = runs[-1]
            fact = f"{command_of(last)} {describe_result(last)}"
            step = f"Run {command_of(last)} to its end with nothing hiding its exit status"
        else:
            fact, step = f"no {noun} command ran in this session", f"Run the project's {noun} command"
        yield objection(
            "unproven_check",
            claim.kind,
            f"{_said(claim)}, but {fact}.",
            f"{step}, or say that this is not verified.",
        )


def _own_claims(case: Case) -> list[Claim]:
    """Claims about the present content, made on the agent's own authority."""
    return [claim for claim in case.reading.passing if not claim.elsewhere and not claim.earlier]


def _said(claim: Claim) -> str:
    return f'You said "{one_line(claim.quote, 120)}"'


def _is_about(claim: Claim, run: Run) -> bool:
    return claim.kind == "any" or claim.kind in run.check.kinds


def _runs_for(evidence: Evidence, claim: Claim) -> list[Run]:
    # A build compiles, and so checks types; a test run builds what it tests.
    kinds = {"typecheck": {"typecheck", "build"}, "build": {"build", "typecheck"}}.get(claim.kind, set())
    return [run for run in latest_runs(evidence) if _is_about(claim, run) or kinds & run.check.kinds]


def _spoils_done(case: Case, run: Run) -> bool:
    """Whether a failure belongs to work that is presented as done, with no claim about that check."""
    evidence = case.evidence
    return (
        case.reading.says_done
        and not case.is_handing_over
        and run.index >= evidence.open_since
        and bool(evidence.edits(evidence.open_since))
        and not any(map(wants_failing_test, case.requests))
        and not any(
            includes(later, run)
            for later in evidence.runs.all[-20:]
            if later.index > run.index and later.check.outcome == "unknown"
        )
    )


def _proof_may_be_hidden(evidence: Evidence, since: int) -> bool:
    return any(map(_may_hide_a_check, evidence.events[since:]))


def _may_hide_a_check(event: Event) -> bool:
    if event["kind"] != "shell":
        return event["kind"] == "unseen"
    command = event["command"]
    runs_hooks = "git " in command and ("commit" in command or "push" in command)
    return out_of_sight(command) or (runs_hooks and read_summary(event["output"]) is not None)
