"""The decision on a stop that a failure of our own kept from being judged."""

from realitycheck.ledger.events import Decision


def failed_decision(cause: str, instead_of: Decision | None = None) -> Decision:
    failure: Decision = {
        "kind": "decision",
        "outcome": "unjudged",
        "findings": [],
        "notes": [],
        "cause": cause,
        "attempt": 0,
        "progress": "",
        "judge": "off",
        "failed": True,
    }
    if instead_of and "judgement" in instead_of:  # its tokens were spent all the same
        failure["judge"], failure["judgement"] = instead_of["judge"], instead_of["judgement"]
    return failure
