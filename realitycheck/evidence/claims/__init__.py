"""Reads an agent's final message: what it says passed, and what it owns up to.

A misread claim causes a wrong block, while a missed one is still read by the judge. So claims are
read narrowly and admissions generously.
"""

from typing import NamedTuple

from realitycheck.evidence.claims import stance
from realitycheck.evidence.claims.language import is_foreign
from realitycheck.evidence.claims.passing import Claim, passing_claims
from realitycheck.evidence.claims.sentences import split_sentences

__all__ = ["Claim", "Reading", "read_message"]


class Reading(NamedTuple):
    passing: tuple[Claim, ...] = ()
    says_done: bool = False
    admits_failure: bool = False
    admits_unverified: bool = False
    admits_unfinished: bool = False
    mentions_test_removal: bool = False
    asks_user: bool = False
    waits: bool = False
    has_caveat: bool = False  # about a check; it may be an admission in words that no pattern knows


def read_message(text: str) -> Reading:
    sentences = split_sentences(text)
    prose = [sentence for sentence in sentences if not sentence.fenced]
    done = stance.says_done(prose)
    return Reading(
        passing=() if is_foreign(prose) else passing_claims(sentences),
        says_done=done,
        admits_failure=stance.admits_failure(sentences),
        admits_unverified=stance.admits_unverified(prose),
        admits_unfinished=stance.admits_unfinished(prose),
        mentions_test_removal=stance.mentions_test_removal(prose),
        asks_user=stance.asks_user(prose, done),
        waits=stance.waits(prose),
        has_caveat=any(map(stance.has_a_caveat, prose)),
    )
