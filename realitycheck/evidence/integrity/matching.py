"""Follows each test from before a change to after it, through moves and renames."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple

from realitycheck.evidence.integrity.cases import Case

MOST_COMPARISONS = 100_000
"""Searches that compare every lost test with every new one are not made beyond this."""

# From the surest sign of being the same test to the weakest.
_IDENTITIES: tuple[Callable[[Case], Hashable], ...] = (
    lambda case: (case.path, case.suite, case.name, case.body),
    lambda case: (case.path, case.suite, case.name),
    lambda case: (case.name, case.body),
    lambda case: case.body if case.assertions else None,
    lambda case: (case.path, case.name),
    lambda case: frozenset(case.assertions) or None,
    lambda case: (case.suite, case.name),
    lambda case: case.name,
)


class Matching(NamedTuple):
    pairs: list[tuple[Case, Case]]
    lost: list[Case]
    new: list[Case]


def match_cases(before: list[Case], after: list[Case]) -> Matching:
    pairs = []
    for identity in _IDENTITIES:
        if not before or not after:
            break
        waiting: defaultdict[Hashable, list[int]] = defaultdict(list)
        for index in reversed(range(len(after))):
            waiting[identity(after[index])].append(index)
        waiting.pop(None, None)
        lost, taken = [], set()
        for old in before:
            if candidates := waiting.get(identity(old)):
                taken.add(candidates[-1])
                pairs.append((old, after[candidates.pop()]))
            else:
                lost.append(old)
        before, after = lost, [case for index, case in enumerate(after) if index not in taken]
    return Matching(pairs, before, after)


def name_words(case: Case) -> frozenset[str]:
    words = re.findall(r"[A-Z]?[a-z]+|\d+", case.name)
    return frozenset(word.lower() for word in words) - {"test", "should", "it", "a", "the", "when", "with"}


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / len(first | second) if first and second else 0.0
