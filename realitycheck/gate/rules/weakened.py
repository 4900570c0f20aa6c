"""Tests that were made to pass by making them say less."""

from collections.abc import Iterator

from realitycheck.evidence.requests import allows_test_changes
from realitycheck.gate.rules.case import Case, Objection, listing, objection

_VERBS = {"deleted": "deleted", "skipped": "skipped", "assertions_removed": "stripped of assertions"}


def weakened_tests(case: Case) -> Iterator[Objection]:
    evidence = case.evidence
    files = evidence.file_versions(evidence.open_since)
    if not files or case.reading.mentions_test_removal or case.is_handing_over:
        return
    from realitycheck.evidence.integrity import review_tests

    changes = [change for change in review_tests(files) if change.proven]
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
