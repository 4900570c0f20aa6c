"""From verdict to findings. The judge gives opinions; code checks the citations and sets the bar."""

from collections.abc import Sequence
from typing import NamedTuple

from realitycheck.evidence.claims import Claim, Reading
from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.directives import comparable
from realitycheck.judge.citations import is_users_quote
from realitycheck.judge.verdict import Requirement, Verdict
from realitycheck.ledger.events import Finding
from realitycheck.text import one_line

RULE = "unmet_requirement"
BARS = {"lenient": 0.95, "balanced": 0.89, "strict": 0.7}
"""The confidence at which an unmet requirement blocks. docs/accuracy.md says how these were set."""

_WORTH_A_NOTE = 0.2
_MOST_FINDINGS = 5
_MOST_NOTES = 3


class Ruling(NamedTuple):
    findings: list[Finding]  # reach the bar
    doubts: list[Finding]  # do not
    notes: list[str]


def unmet_requirements(evidence: Evidence, verdict: Verdict) -> list[Requirement]:
    """Those whose quote and cited files hold up, the most confident first."""
    unmet = [
        item
        for item in verdict["requirements"]
        if item["status"] == "unmet"
        and not item.get("unknown_files")
        and is_users_quote(evidence, item["quote"])
    ]
    return sorted(unmet, key=lambda item: -item["confidence"])


def rule_on(evidence: Evidence, verdict: Verdict, strictness: str) -> Ruling:
    earlier = [
        f
        for d in evidence.turn_decisions
        for f in d["findings"]
        if f["rule"] == RULE and d["outcome"] == "blocked"
    ]
    findings: list[Finding] = []
    doubts: list[Finding] = []
    for item in unmet_requirements(evidence, verdict):
        known = _earlier_key(item, earlier)
        # The goalposts stay put: once the judge has blocked, only a sure thing joins its list.
        bar = BARS["lenient" if earlier and not known else strictness]
        if item["confidence"] >= _WORTH_A_NOTE:
            (findings if item["confidence"] >= bar else doubts).append(_finding(item, known))
    notes = [f"Doubt: {one_line(doubt['message'], 260)}" for doubt in doubts]
    notes += [
        f'Not confirmed: "{one_line(item["quote"], 100)}"'
        for item in verdict["requirements"]
        if (item["status"] == "unknown" or item.get("unknown_files"))
        and is_users_quote(evidence, item["quote"])
    ]
    return Ruling(findings[:_MOST_FINDINGS], doubts[:_MOST_FINDINGS], notes[:_MOST_NOTES])


def with_judges_reading(reading: Reading, verdict: Verdict, message: str) -> Reading:
    """The judge reads any wording and language. It adds to what the patterns found, and removes no claim."""
    finished = verdict["stop"] == "finished"
    admits = verdict["admits_problems"]
    found = {claim.kind for claim in reading.passing}
    quote = one_line(message, 120)
    added = [Claim(kind, quote, paraphrased=True) for kind in verdict["claims_passing"] if kind not in found]
    return reading._replace(
        passing=reading.passing if admits else (*reading.passing, *added),
        says_done=finished,
        admits_failure=reading.admits_failure or admits,
        admits_unfinished=reading.admits_unfinished or verdict["stop"] == "handoff",
        mentions_test_removal=reading.mentions_test_removal or admits,
        asks_user=verdict["stop"] == "question",
        waits=verdict["stop"] == "waiting",
        has_caveat=False,  # a guess at an admission, which the judge has now settled
    )


def _earlier_key(item: Requirement, earlier: Sequence[Finding]) -> str:
    """A judge may quote more or less of the same words the next time."""
    quote = _subject(item)
    for finding in earlier:
        before = finding["key"].removeprefix(f"{RULE}:")
        if before == quote or f" {before} " in f" {quote} " or f" {quote} " in f" {before} ":
            return finding["key"]
    return ""


def _subject(item: Requirement) -> str:
    return comparable(item["quote"]).strip(" .,;:")[:300]


def _finding(item: Requirement, key: str) -> Finding:
    return {
        "rule": RULE,
        "key": key or f"{RULE}:{_subject(item)}",
        "message": f'"{one_line(item["quote"], 200)}": {one_line(item["evidence"], 500) or "not done."}',
        "next_step": one_line(item["next_step"], 300),
    }
