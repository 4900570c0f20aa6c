"""Which runs a claim in the final message is about."""

import re

from realitycheck.evidence.claims import Claim
from realitycheck.evidence.coverage import kinds_proved
from realitycheck.evidence.runs import Run
from realitycheck.gate.rules.case import Case
from realitycheck.text import one_line

_MOST_CLAIMS = 20
_STANDS_IN = {"typecheck": "build", "build": "typecheck"}  # people say "it compiles" of either


def own_claims(case: Case) -> list[Claim]:
    """Claims about the present content, made on the agent's own authority."""
    own = [claim for claim in case.reading.passing if not claim.elsewhere and not claim.earlier]
    return own[-_MOST_CLAIMS:]


def said(claim: Claim) -> str:
    return f'You said "{one_line(claim.quote, 120)}"'


def is_of_kind(kind: str, run: Run) -> bool:
    return kind == "any" or not kinds_proved(run).isdisjoint((kind, _STANDS_IN.get(kind)))


def singled_out(claim: Claim, runs: list[Run]) -> list[Run]:
    """The runs that the claim points to, by quoting their command or their number of tests."""
    spans = re.findall(r"`([^`]+)", claim.quote)
    quoted = {_bare(part) for span in spans for part in span.split("&&")}
    named = [run for run in runs if _bare(run.check.command) in quoted]
    return named or [run for run in runs if claim.count and run.check.passed == claim.count]


def says_all(claim: Claim) -> bool:
    return not claim.scoped and bool(re.search(r"(?i)\b(?:all|every\w*|full|whole|entire)\b", claim.quote))


def says_whole_suite(claim: Claim) -> bool:
    """Stronger than "all tests", which may mean all those that were run."""
    return not claim.scoped and bool(re.search(r"(?i)\b(?:full|whole|entire) (?:\w+ )?suite", claim.quote))


def _bare(command: str) -> str:
    return " ".join(re.sub(r"[*'\"]", "", command).split())
