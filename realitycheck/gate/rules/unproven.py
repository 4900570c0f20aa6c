"""Checks that are said to pass, with no result on record."""

import posixpath
from collections.abc import Iterator

from realitycheck.evidence.claims import Claim
from realitycheck.evidence.coverage import covers, includes, package_of
from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.freshness import describe_result, edited_code, latest_runs
from realitycheck.evidence.requests import wants_explanation
from realitycheck.evidence.runs import Run
from realitycheck.evidence.sight import agent_may_have_read, may_include, proof_may_be_hidden
from realitycheck.evidence.timeline import Version
from realitycheck.gate.rules.case import Case, Objection, command_of, listing, objection
from realitycheck.gate.rules.claims import is_of_kind, own_claims, said, singled_out

_NOUNS = {"test": "test", "typecheck": "type check", "build": "build", "lint": "lint", "any": "check"}


def unproven_check(case: Case) -> Iterator[Objection]:
    evidence, claims = case.evidence, own_claims(case)
    if not claims:
        return
    latest, code = latest_runs(evidence), edited_code(evidence, evidence.open_since)
    if not code and not latest and case.requests and all(map(wants_explanation, case.requests)):
        return  # it tells of someone else's work
    last_change = _last_change(evidence)
    for claim in claims:
        runs = [run for run in latest if is_of_kind(claim.kind, run) or may_include(run, claim.kind)]
        runs = runs or singled_out(claim, latest)  # a command's name can mislead as to its kind
        gap = _gap(evidence, claim, runs, code)
        since = min(runs[-1].index + 1 if runs else evidence.unfinished_since, last_change)
        may_mean_probes = (claim.scoped or claim.paraphrased) and not runs
        if gap and not proof_may_be_hidden(evidence, claim.kind, since, probes_count=may_mean_probes):
            fact, step = gap
            yield objection(
                "unproven_check",
                claim.kind,
                f"{said(claim)}, but {fact}.",
                f"{step}, or say that this is not verified.",
            )


def _gap(evidence: Evidence, claim: Claim, runs: list[Run], code: list[Version]) -> tuple[str, str] | None:
    """What the record shows in place of a pass, and how to get one."""
    noun = _NOUNS[claim.kind]
    if not runs:
        if not code and _began_midway(evidence):
            return None
        return f"no {noun} run is on record in this session", f"Run the project's {noun} command"
    if passes := [run for run in runs if run.check.outcome == "pass"]:
        code = _after_moving(evidence, passes[-1], code) or code
        if claim.scoped or not code or not all(_is_elsewhere(run, v) for run in runs for v in code):
            return None
        names = listing([evidence.name(version.file) for version in code])
        return f"{command_of(passes[-1])} says nothing about {names}", f"Run the {noun} command there"
    last = runs[-1]
    failures = [run for run in runs if run.check.outcome == "fail" and not run.check.could_not_start]
    is_open = not failures or (
        not claim.qualified and last.check.outcome == "unknown" and includes(last, failures[-1])
    )
    if not is_open or any(map(agent_may_have_read, runs)):
        return None
    step = {
        "running": "Wait for {} to finish and read its result",
        "no_tests": "Run {} so that it finds the tests",
        "hidden": "Run {} to its end with nothing hiding its exit status",
    }.get(last.check.why_unknown, "Get {} to run")
    return f"{command_of(last)} {describe_result(last)}", step.format(command_of(last))


def _after_moving(evidence: Evidence, run: Run, code: list[Version]) -> list[Version]:
    """Edits made since the run in another work tree, where the agent now is. The claim is about these."""
    here = evidence.stops[-1].get("root") if evidence.stops else None
    return [version for version in code if version.root == here != run.root and version.index > run.index]


def _is_elsewhere(run: Run, version: Version) -> bool:
    """Whether the check ran in another work tree, or in a package beside the file's own."""
    if run.root != version.root:
        return bool(run.root)
    beside = posixpath.dirname(package_of(run.root, run.folder))
    is_beside = run.folder != run.root and beside == posixpath.dirname(package_of(run.root, version.file))
    return is_beside and not covers(run, version)


def _last_change(evidence: Evidence) -> int:
    return max((versions[-1].index for versions in evidence.timeline.versions.values()), default=0)


def _began_midway(evidence: Evidence) -> bool:
    """The conversation is older than its record, so the agent may remember a run that we never saw."""
    first = evidence.events[0]
    return first["kind"] == "start" and first["source"] in ("resume", "compact", "fork")
