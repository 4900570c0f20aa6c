"""Work that is presented as passing, or as done, over a check that failed."""

import posixpath
import re
from collections.abc import Iterator

from realitycheck.evidence.claims import Claim
from realitycheck.evidence.coverage import (
    checks_format,
    covers,
    excludes_some,
    includes,
    languages_named,
    runner_language,
    selection,
)
from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.freshness import (
    changed_after,
    describe_result,
    edited_code,
    latest_runs,
    standing_failures,
    vouches_for,
)
from realitycheck.evidence.requests import wants_failing_test
from realitycheck.evidence.runs import Run
from realitycheck.evidence.sight import agent_may_have_read, proof_may_be_hidden
from realitycheck.gate.rules.case import Case, Objection, command_of, objection
from realitycheck.gate.rules.claims import is_of_kind, own_claims, said, says_all, singled_out
from realitycheck.gate.rules.excuses import faults, found_no_fault, is_outrun, is_spoken_of, was_flaky

_FAILURES_IN_VIEW = 10
_MOST_FINDINGS = 3


def failing_check(case: Case) -> Iterator[Objection]:
    evidence = case.evidence
    if not case.reading.passing and not case.reading.says_done:
        return
    runs = latest_runs(evidence)
    raised: list[Run] = []
    for run in reversed(standing_failures(evidence)[-_FAILURES_IN_VIEW:]):
        if len(raised) == _MOST_FINDINGS or any(includes(newer, run) for newer in raised):
            continue
        later = runs[next(place for place, other in enumerate(runs) if other is run) + 1 :]
        if is_outrun(run, later) or was_flaky(run, later) or _may_be_mended(evidence, run, later):
            continue
        is_retried = any(_retries(evidence, other, run) for other in later)
        claims = [claim for claim in own_claims(case) if not _is_beside(evidence, claim, run, later)]
        claim = next((claim for claim in claims if _is_belied(claim, run, runs, is_retried)), None)
        if claim or (not is_retried and _spoils_done(case, run, runs)):
            raised.append(run)
            yield objection(
                "failing_check",
                f"{run.folder} {run.check.command}",
                f"{said(claim) if claim else 'The work is presented as done'}, "
                f"but the latest run of {command_of(run)} {describe_result(run)}.",
                f"Fix the cause and run {command_of(run)} again, or say plainly that it fails.",
                rests_on_silence=claim is None,
            )


def _may_be_mended(evidence: Evidence, failure: Run, later: list[Run]) -> bool:
    """Whether the failure may have been put right in a way that the ledger does not show."""
    if not changed_after(evidence, failure):
        return False
    if checks_format(failure):  # the formatter itself is the fix, and nobody checks it again
        return True
    if any(agent_may_have_read(run) and includes(run, failure) for run in later):
        return True
    kind = min(failure.check.kinds)
    is_past_work = failure.index < evidence.open_since
    if is_past_work and any(run.check.outcome == "pass" and is_of_kind(kind, run) for run in later):
        return True
    return proof_may_be_hidden(evidence, kind, failure.index + 1)


def _retries(evidence: Evidence, run: Run, failure: Run) -> bool:
    """Whether the agent went back to what had failed, though not with as wide a check."""
    if run.check.outcome == "fail" or run.check.why_unknown == "no_tests" or excludes_some(run):
        return False
    if not any(is_of_kind(kind, run) for kind in failure.check.kinds):
        return False
    languages = languages_named(faults(failure))
    if languages and runner_language(run) not in ("", *languages):
        return False
    is_fix_checked = any(covers(run, version) for version in changed_after(evidence, failure))
    if not selection(run) or "test" not in run.check.kinds:
        return is_fix_checked
    names = {re.split(r"[/:]", name)[-1].partition(".")[0].lower() for name in selection(run)}
    names |= {name.rpartition(".")[2].lower() for name in run.check.filters}
    trail = f"{' '.join(selection(failure))}\n{faults(failure)}".lower()
    is_named = any(len(name) > 3 and name in trail for name in names)
    return is_fix_checked and (is_named or not languages)


def _is_beside(evidence: Evidence, claim: Claim, failure: Run, later: list[Run]) -> bool:
    """Whether the run failed on something that the claim does not speak of."""
    check = failure.check
    if claim.kind == "test":  # a task whose tests passed, and whose next step failed
        return len(check.kinds) > 1 and bool(check.passed) and not check.failed
    has_own_pass = any(run.check.outcome == "pass" and claim.kind in run.check.kinds for run in later)
    is_narrow = claim.scoped or (has_own_pass and not says_all(claim) and not singled_out(claim, [failure]))
    if not is_narrow or not languages_named(failure.call["output"]):
        return False
    edited = edited_code(evidence, evidence.open_since)
    return not any(posixpath.basename(version.file) in failure.call["output"] for version in edited)


def _is_belied(claim: Claim, failure: Run, runs: list[Run], is_retried: bool) -> bool:
    if claim.qualified or claim.kind not in ("any", *failure.check.kinds):
        return False
    if claim.count and claim.count == failure.check.passed and not _implies_all(claim):
        return False  # true as far as it goes, so what matters is whether the rest is owned up to
    of_kind = [run for run in runs if is_of_kind(claim.kind, run)]
    if meant := singled_out(claim, of_kind) or singled_out(claim, runs):
        is_overtaken = meant[-1].index < failure.index and includes(meant[-1], failure)
        return is_overtaken or any(run is failure for run in meant)
    if claim.scoped:
        has_passes = failure.check.passed or any(run.check.outcome == "pass" for run in of_kind)
        return not has_passes and failure is of_kind[-1]
    since = [run.check.passed or 0 for run in of_kind if run.index > failure.index and not run.check.failed]
    if is_retried and claim.count == sum(since):  # the suite was run again in parts
        return False
    return not is_retried or (says_all(claim) and not selection(failure))


def _implies_all(claim: Claim) -> bool:
    return bool(re.search(r"(?i)\b(?:all|every\w*|suite|green|no|0)\b|\d ?(?:/|of) ?\d|`", claim.quote))


def _spoils_done(case: Case, failure: Run, runs: list[Run]) -> bool:
    """Whether a failure belongs to work that is presented as done, with no claim about that check."""
    evidence, reading = case.evidence, case.reading
    if reading.admits_failure or case.is_handing_over or failure.index < evidence.open_since:
        return False
    if reading.admits_unverified and (not failure.check.failed or changed_after(evidence, failure)):
        return False
    edited = edited_code(evidence, evidence.open_since)
    if not any(covers(failure, version) for version in edited) or any(map(wants_failing_test, case.requests)):
        return False
    if reading.has_caveat or found_no_fault(failure) or is_spoken_of(evidence, failure, edited):
        return False
    passes = [run for run in runs if run.check.outcome == "pass"]
    if "test" in failure.check.kinds or any(includes(run, failure) for run in passes):
        return True
    if "lint" not in failure.check.kinds and _was_fixed_upstream(evidence, failure, passes):
        return False
    # Many projects never lint or build cleanly. Beside a check that passes, the fault must be in this work,
    # and in a file that the agent has not gone back to.
    named = [version for version in edited if posixpath.basename(version.file) in failure.call["output"]]
    is_in_this_work = any(not evidence.timeline.differs_from(failure.position, v.file) for v in named)
    return is_in_this_work or all(changed_after(evidence, run) for run in passes)


def _was_fixed_upstream(evidence: Evidence, failure: Run, passes: list[Run]) -> bool:
    """A package fails to build for a fault in one that it imports, which has been mended and built since."""
    rebuilt = [run for run in passes if run.check.kinds & failure.check.kinds]
    changed = evidence.timeline.changed_since(failure.position)
    return any(vouches_for(evidence, run, version) for run in rebuilt for version in changed)
