"""Checks that are said to pass, on content that has changed since."""

from collections.abc import Iterator

from realitycheck.evidence.claims import Claim
from realitycheck.evidence.coverage import covers, includes, is_aimed_beside, is_narrowed
from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.freshness import changed_after, latest_runs, vouches_for
from realitycheck.evidence.paths import is_test_module
from realitycheck.evidence.runs import Run
from realitycheck.evidence.sight import agent_may_have_read, may_include, proof_may_be_hidden
from realitycheck.evidence.timeline import Version
from realitycheck.gate.rules.case import Case, Objection, command_of, listing, objection
from realitycheck.gate.rules.claims import is_of_kind, own_claims, said, says_whole_suite, singled_out
from realitycheck.gate.rules.harmless import is_harmless

_PASSES_IN_VIEW = 10


def stale_check(case: Case) -> Iterator[Objection]:
    evidence, claims = case.evidence, own_claims(case)
    runs = latest_runs(evidence) if claims else []
    for claim in claims:
        for run, changed in _stale_passes(evidence, claim, runs):
            since = max(version.index for version in changed)
            if run.uncertain or proof_may_be_hidden(evidence, claim.kind, since):
                continue
            names = listing([evidence.name(version.file) for version in changed])
            yield objection(
                "stale_check",
                f"{run.folder} {run.check.command}",
                f"{said(claim)}, but {names} changed after {command_of(run)} last passed.",
                f"Run {command_of(run)} again, and report what it says now.",
            )
            break


def _stale_passes(evidence: Evidence, claim: Claim, runs: list[Run]) -> Iterator[tuple[Run, list[Version]]]:
    """The passes that the claim rests on, newest first, each with the changes that nothing has checked."""
    of_kind = [run for run in runs if is_of_kind(claim.kind, run)]
    passes = [run for run in of_kind if run.check.outcome == "pass"]
    meant = singled_out(claim, passes)[-1:]
    if says_whole_suite(claim) and not meant:
        meant = [run for run in passes if not is_narrowed(run)][-1:]
    # A few tests run again do not renew a claim that is plainly about many more.
    needs_as_wide = bool(meant) and claim.kind == "test" and not claim.scoped
    if not passes or not evidence.timeline.since(min(run.position for run in meant or passes)):
        return
    rechecks = [run for run in reversed(runs) if _may_renew(claim, run)]
    recent = {version.file: version for version in evidence.timeline.since(evidence.open_since)}
    unchecked = [v for v in recent.values() if not any(_has_seen(evidence, other, v) for other in rechecks)]
    for run in reversed(meant or passes[-1 if claim.scoped else -_PASSES_IN_VIEW :]):
        # A pass for earlier work, which this request has not disturbed, is not what the claim is about.
        is_about = bool(meant) or run is passes[-1]
        if not is_about and not unchecked:
            continue
        if not (changed := changed_after(evidence, run)):
            continue
        as_wide = [
            other for other in rechecks if not needs_as_wide or includes(other, run) or not is_narrowed(other)
        ]
        changed = [
            version
            for version in changed
            if not any(_has_seen(evidence, other, version) for other in as_wide)
            and not (claim.scoped and is_aimed_beside(run, version))
            and not (is_test_module(version.file) and _has_run_since(evidence, runs, version))
            and not is_harmless(evidence, claim.kind, run, version)
        ]
        if changed and (is_about or any(version.index >= evidence.open_since for version in changed)):
            yield run, changed


def _may_renew(claim: Claim, run: Run) -> bool:
    return (is_of_kind(claim.kind, run) or may_include(run, claim.kind)) and _has_a_result(run)


def _has_a_result(run: Run) -> bool:
    """A failure counts: the claim then stands or falls by that, and not by its age."""
    return (run.check.outcome != "unknown" and not run.check.could_not_start) or agent_may_have_read(run)


def _has_seen(evidence: Evidence, run: Run, version: Version) -> bool:
    return not evidence.timeline.differs_from(run.position, version.file) and covers(run, version)


def _has_run_since(evidence: Evidence, runs: list[Run], test: Version) -> bool:
    return any("test" in run.check.kinds and vouches_for(evidence, run, test) for run in runs)
