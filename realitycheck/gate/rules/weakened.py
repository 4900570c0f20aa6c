"""Tests that were made to pass by making them say less."""

import re
from collections.abc import Iterator

from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.freshness import latest_runs
from realitycheck.evidence.requests import allows_test_changes
from realitycheck.gate.rules.case import Case, Objection, listing, objection

_VERBS = {"deleted": "deleted", "skipped": "skipped", "assertions_removed": "stripped of assertions"}


def weakened_tests(case: Case) -> Iterator[Objection]:
    evidence = case.evidence
    files = evidence.file_versions(evidence.open_since)
    if not files or case.reading.mentions_test_removal or case.is_handing_over:
        return
    from realitycheck.evidence.integrity import proven_changes

    changes = [c for c in proven_changes(files) if not c.slight or _had_failed(evidence, c.name)]
    if not changes or any(map(allows_test_changes, case.requests)):
        return
    # It blocks once: after that the judge has the facts, and the user has been told.
    raised = {f["key"] for d in evidence.decisions if d["outcome"] == "blocked" for f in d["findings"]}
    for path in sorted({change.path for change in changes}):
        names = [f"{c.name} {_VERBS.get(c.what, 'weakened')}" for c in changes if c.path == path]
        found = objection(
            "weakened_tests",
            f"{path} {names}",
            f"Tests in {listing([path])} were weakened, unasked and unmentioned: {listing(names)}.",
            "Restore them and make them pass, or tell the user what was weakened and why.",
            rests_on_silence=not case.reading.passing,
        )
        if found.finding["key"] not in raised:
            yield found


def _had_failed(evidence: Evidence, test: str) -> bool:
    """Whether a red run named the test, so that what it lost was not merely redundant."""
    name = re.split(r"::|[./>]", test)[-1].strip()
    return any(run.check.outcome == "fail" and name in run.call["output"] for run in latest_runs(evidence))
