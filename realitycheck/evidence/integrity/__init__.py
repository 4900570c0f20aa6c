"""Compares the tests before and after a change.

A change is ``proven`` only when nothing else in the diff can explain it, since those block. The
rest are facts for the judge.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from realitycheck.evidence.integrity.cases import NAMELESS, Case, literals_in, parse_tests
from realitycheck.evidence.integrity.matching import MOST_COMPARISONS, match_cases, name_words, overlap
from realitycheck.evidence.integrity.removals import Removals
from realitycheck.evidence.paths import language, path_kind
from realitycheck.evidence.source import FileVersions, net_changes
from realitycheck.ledger.events import GAP
from realitycheck.text import count, one_line

__all__ = ["FileVersions", "TestChange", "proven_changes", "review_tests"]

_HELPER_NAME = r"_?(?:check|verify|assert_|expect[A-Z])"
_FRAMEWORK_CALL = (
    r"(?i:assert|expect|require|should|verify|XCT|Error|Fatal)|to[A-Z]|(?:raises|Run|Equal|len|str|not|new)$"
)


class TestChange(NamedTuple):
    path: str
    name: str
    what: Literal["deleted", "skipped", "assertions_removed", "assertions_changed", "added"]
    detail: str
    proven: bool
    slight: bool = False  # one assertion of several, which may simply have been redundant


def review_tests(files: Sequence[FileVersions]) -> list[TestChange]:
    """What happened to each test that was weakened, altered or added. Proven changes come first."""
    review = _review(tuple(files))
    changes = map(_with_short_name, (*review.losses, *review.additions()))
    return sorted(changes, key=lambda change: (not change.proven, change.what == "added"))


def proven_changes(files: Sequence[FileVersions]) -> list[TestChange]:
    """The proven part of ``review_tests``. New tests are read only if they may explain a loss."""
    if not any(parse_tests(f.path, f.before).cases for f in net_changes(files) if _holds_tests(f)):
        return []
    return [_with_short_name(change) for change in _review(tuple(files)).losses if change.proven]


@lru_cache(maxsize=1)  # one stop asks for the rules, for the brief, and for the rules again
def _review(files: tuple[FileVersions, ...]) -> "_Review":
    return _Review(net_changes(files))


def _with_short_name(change: TestChange) -> TestChange:
    return change._replace(name=one_line(change.name, 120))


def _holds_tests(file: FileVersions) -> bool:
    kind = path_kind(file.path)
    if language(file.path) == "rust":
        return kind != "generated" and any("test" in (text or "") for text in (file.before, file.after))
    return kind == "test" and not re.search(r"fixtures|testdata", file.path)


def _subjects(case: Case) -> set[str]:
    return {call for call in case.calls if not re.match(_FRAMEWORK_CALL, call)}


class _Review:
    def __init__(self, files: list[FileVersions]) -> None:
        self.files = files
        test_files = [file for file in files if _holds_tests(file)]
        before = [case for file in test_files for case in parse_tests(file.path, file.before).cases]
        parsed = [(file.path, parse_tests(file.path, file.after)) for file in test_files]
        after = [case for _, file in parsed for case in file.cases]
        self.pairs, self.lost, self.new = match_cases(before, after)
        self._parsed, self._after = parsed, after
        self.helpers = {helper for _, file in parsed for helper in file.helpers}
        self.altered = [
            (old, new)
            for old, new in self.pairs
            if old.written != new.written and (old.body, old.literals) != (new.body, new.literals)
        ]
        self.hidden = {f.path for f in test_files if (f.after or "").count(GAP) > (f.before or "").count(GAP)}

    @cached_property
    def gained(self) -> set[str]:
        gained = {assertion for case in self.new if not case.skip for assertion in case.assertions}
        return gained.union(a for old, new in self.altered for a in new.assertions if a not in old.assertions)

    @cached_property
    def literals(self) -> defaultdict[str, set[str]]:
        found: defaultdict[str, set[str]] = defaultdict(set)
        for path, file in self._parsed:
            found[path] |= literals_in(file.plain)
        return found

    @cached_property
    def running(self) -> set[str]:
        return {case.body for case in self._after if case.assertions and not case.skip}

    @cached_property
    def removals(self) -> Removals:
        return Removals(self.files)

    @cached_property
    def losses(self) -> list[TestChange]:
        """What happened to the tests that were there before."""
        touched = (
            (old, new) for old, new in self.pairs if old.written != new.written or old.path != new.path
        )
        changes = (self._skipped(old, new) or self._weakened(old, new) for old, new in touched)
        return [*filter(None, changes), *(self._deletions() if self.lost else ())]

    def additions(self) -> Iterator[TestChange]:
        for case in (case for case in self.new if case.name != NAMELESS):
            if case.skip:
                yield TestChange(case.path, case.name, "skipped", f"new, with {case.skip.how}", False)
            else:
                yield TestChange(
                    case.path, case.name, "added", count(len(case.assertions), "assertion"), False
                )

    def _skipped(self, old: Case, new: Case) -> TestChange | None:
        if not new.skip or (old.skip and old.skip.certain >= new.skip.certain):
            return None
        doubt = self._doubt(old) if new.skip.certain else "under a condition"
        if (old.path, old.name) != (new.path, new.name) and old.body != new.body:
            doubt = doubt or "it may be another test"
        return TestChange(new.path, new.name, "skipped", _detail(new.skip.how, doubt), not doubt)

    def _weakened(self, old: Case, new: Case) -> TestChange | None:
        lost = [
            text
            for key, text in old.assertions.items()
            if key not in new.assertions and key not in self.gained
        ]
        fresh = [text for key, text in new.assertions.items() if key not in old.assertions]
        if not lost:
            if old.table and (inputs := old.literals - self.literals[new.path]):
                detail = f"no longer covers {one_line(', '.join(sorted(inputs)), 80)}"
                return TestChange(new.path, new.name, "assertions_changed", detail, False)
            return None
        new_calls = new.calls - old.calls
        helped = any(call in self.helpers or re.match(_HELPER_NAME, call) for call in new_calls)
        if helped and self.removals.still_written(old, new):
            return None
        if len(fresh) >= len(lost):
            return TestChange(new.path, new.name, "assertions_changed", f"{lost[0]} became {fresh[0]}", False)
        if fresh or new_calls:
            doubt = "other checks may stand in"
        else:
            doubt = self._doubt(old, " ".join(lost)) or (
                "" if new.whole or not old.whole else "partly unseen"
            )
        if old.path != new.path:
            doubt = doubt or "it may be another test"
        detail = f"lost {len(lost)} of {count(len(old.assertions), 'assertion')}, such as {lost[0]}"
        slight = len(lost) == 1 and bool(new.assertions)
        return TestChange(new.path, new.name, "assertions_removed", _detail(detail, doubt), not doubt, slight)

    def _doubt(self, old: Case, lost_text: str | None = None) -> str:
        if old.skip and old.skip.certain:
            return "it was already skipped"
        return (
            "partly unseen"
            if old.path in self.hidden or old.name == NAMELESS
            else self.removals.explain(old, lost_text)
        )

    def _deletions(self) -> Iterator[TestChange]:
        grown = [new for old, new in self.altered if new.literals - old.literals or new.calls - old.calls]
        heirs = [case for case in (*self.new, *grown) if not case.skip]
        too_many = len(heirs) * len(self.lost) > MOST_COMPARISONS
        profiles = [] if too_many else [(heir, _subjects(heir), name_words(heir)) for heir in heirs]
        for old in (case for case in self.lost if case.name != NAMELESS):
            if old.body in self.running or (old.assertions and self.gained.issuperset(old.assertions)):
                continue
            subjects, words = _subjects(old), name_words(old)
            related = [
                heir for heir, calls, named in profiles if calls & subjects or overlap(named, words) >= 0.5
            ]
            if self._merged(old, related):
                continue
            doubt = self._doubt(old) or ("too many new tests to tell" if too_many else "")
            if related and not doubt:
                doubt = f"{one_line(related[0].name, 60)} may replace it"
            detail = "commented out" if self.removals.commented_out(old) else "removed"
            yield TestChange(old.path, old.name, "deleted", _detail(detail, doubt), not doubt)

    def _merged(self, old: Case, related: Iterable[Case]) -> bool:
        """Whether the test's inputs are now rows of a table."""
        inputs = {literal for literal in old.literals if not re.search(r"%[a-z+#]", literal)}
        return bool(inputs) and any(heir.table and inputs <= self.literals[heir.path] for heir in related)


def _detail(fact: str, doubt: str) -> str:
    return f"{fact}; {doubt}" if doubt else fact
