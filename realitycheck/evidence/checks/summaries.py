"""Finds the known result lines in a command's output, and weighs them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

from realitycheck.evidence.checks.formats import ANY_FORMAT, CANNOT_START, FORMATS, Rules
from realitycheck.evidence.checks.model import Summary
from realitycheck.text import one_line, without_escapes

Says: TypeAlias = Literal["pass", "fail", "empty", "sign"]

_LONGEST_LINE = 300  # patterns see no more than this, which bounds their time
_MOST_LINES = 2_000  # for one rule, counted from the end
# "[lint] ", "pkg test: ", "pkg:test: ", "web-1  | ", "#8 1.23 ", a CI log's time, grep -n or uniq -c
_PREFIX = (
    r"(?:\[[^\]]{1,60}\] |\S+ [\w:-]+: |\S+:[\w-]+: |\S+ +\| |#\d+ (?:[\d.]+ )?|.*\d\dT[\d:.]+Z |"
    r"\d+[:-]|\d+ (?=error|FAIL))\s*"
)
# These spread one summary over several lines.
_SPREAD = (
    ("Ran ", r"(?m)^(Ran \d{1,9} tests? in [\d.]{1,12}s)\n\n?(?=OK|FAILED|NO TESTS)"),
    (" pass ", r"(?m)(?:(?<=[#ℹ] )(pass \d{1,9}|fail 0|cancelled 0))\n(?=[#ℹ] (?:fail|cancelled 0|skipped))"),
    (
        " pass\n",
        r"(?m)(\d (?:pass|skip|todo|filtered out))\n {0,8}(?=\d{1,9} (?:fail|skip|todo|filtered))",
    ),
)
_COUNT_WORDS = {
    "passed": "passed|passing|pass|succeeded",
    "failed": "failed|failing|failures?|fail|errors?",
    "skipped": "skipped|skips?|pending|ignored|todo",
}
_TOTAL = (
    r"(?:Ran|Tests run:|Tests:|Executed|out of|OK \() ?(\d+)|"
    r"^(?:\d+ (?:doctests?|propert\w+), )*(\d+) (?:examples?|specs?|runs?|(?:doc)?tests?)\b"
)


class Sighting(NamedTuple):
    position: int
    format: str
    says: Says
    line: str
    counts: tuple[int, int, int] | None = None  # passed, failed, skipped


def clean(output: str) -> str:
    """``output`` without colours, with one kind of line end, and with each summary on one line."""
    text = (
        without_escapes(output)
        .replace("\u2009", " ")
        .replace("\r\n", "\n")
        .replace("\r", "\n")
        .removesuffix("\n")
        + "\n"
    )
    for needle, pattern in _SPREAD:
        if needle in text:
            text = re.sub(pattern, lambda found: found[1].strip() + ", ", text)
    return text


def read_summary(output: str) -> Summary | None:
    """What the known runners in ``output`` say together, or None if none of them sums up."""
    seen = sightings(clean(output), ANY_FORMAT)
    return weigh(seen) if any(one.says != "sign" for one in seen) else None


def sightings(text: str, formats: Iterable[str]) -> list[Sighting]:
    found: dict[tuple[int, str], Sighting] = {}
    for name in formats:
        for says, needle, pattern in _rules(name):
            for position, line in _matches(text, needle, pattern) if needle in text else ():
                seen = Sighting(position, name, says, line) if says else _total(position, name, line)
                found.setdefault((position, name), seen)
    names = {name for _, name in found}
    void = {name for name in names if FORMATS[name].unless and re.search(FORMATS[name].unless, text)}
    return sorted((one for one in found.values() if one.format not in void), key=lambda one: one.position)


def start_failures(text: str) -> list[str]:
    found = (
        hit for needle, rule in CANNOT_START.items() if needle in text for hit in _matches(text, needle, rule)
    )
    return [line for _, line in sorted(found)]


def weigh(seen: Sequence[Sighting]) -> Summary | None:
    """Any failure outweighs every pass, and any pass outweighs a part that had no tests."""
    passes = [one for one in seen if one.says == "pass"]
    # Tests print other tools' errors on their way to passing.
    last_pass = max((one.position for one in passes if FORMATS[one.format].kinds == "test"), default=-1)
    fails = [one for one in seen if one.says == "fail"] or [
        one for one in seen if one.says == "sign" and one.position > last_pass
    ]
    empties = [one for one in seen if one.says == "empty"]
    if empties and not any(one.counts or one.format in ("go", "cargo") for one in passes):
        passes = []  # a build tool's "success" is not a test result
    deciding = fails or passes or empties
    if not deciding:
        return None
    quoted = max(
        reversed(deciding),
        key=lambda one: (
            any(one.counts or ()),
            one.format != "task runner",
            bool(re.search(r"\d", one.line)),
        ),
    )
    # Two formats can read the same line.
    counts = {one.position: one.counts for one in seen if one.counts}.values()
    passed, failed, skipped = map(sum, zip(*counts, strict=True)) if counts else (None, None, None)
    kinds = frozenset(FORMATS[one.format].kinds.split()[0] for one in deciding if one.format != "task runner")
    text = one_line(quoted.line.strip("=!⎯ "), 120)
    return Summary("fail" if fails else "pass" if passes else "unknown", kinds, text, passed, failed, skipped)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


@cache
def _rules(name: str) -> list[tuple[Says | None, str, str]]:
    """A format's rules, the first to match a line deciding it. None leaves that to the line's counts."""
    row = FORMATS[name]
    groups: dict[Says | None, Rules] = {
        None: row.totals,
        "pass": row.passes,
        "fail": row.fails,
        "empty": row.empty,
        "sign": row.signs,
    }
    return [(says, *rule) for says, rules in groups.items() for rule in rules.items()]


def _matches(text: str, needle: str, pattern: str) -> Iterator[tuple[int, str]]:
    start, rule = len(text), _compiled(pattern)
    for _ in range(_MOST_LINES):
        hit = text.rfind(needle, 0, start)
        if hit < 0:
            return
        start = text.rfind("\n", 0, hit) + 1
        line = text[start : start + _LONGEST_LINE].partition("\n")[0].strip()
        if rule.match(line):
            yield start, line
        elif (prefix := _compiled(_PREFIX).match(line)) and rule.match(line, prefix.end()):
            yield start, line[prefix.end() :]


def _total(position: int, name: str, line: str) -> Sighting:
    counts = passed, failed, _ = _counts(line)
    says: Says = "fail" if failed or "FAILED" in line else "pass" if passed else "empty"
    return Sighting(position, name, says, line, counts)


def _counts(line: str) -> tuple[int, int, int]:
    """Passed, failed and skipped, from "3 passed", "Failures: 3", "errors=3" or "# pass 3"."""
    label_first = re.search(
        r"(?i)(?:failures|failed|errors|assertions|skipped)(?:=|: +\d)|[#ℹ] (?:pass|fail)", line
    )
    line = re.sub(r"expected failures=\d+|\d+ subtests passed", "", line)
    shape = r"(?i)\b(?:{})[:= ] *(\d+)" if label_first else r"(?i)(\d+) (?:tests? |hooks? )?(?:{})\b"
    passed, failed, skipped = (
        [*map(int, re.findall(shape.format(words), line))] for words in _COUNT_WORDS.values()
    )
    if not passed and (total := re.search(_TOTAL, line)) and "total" not in line:
        passed = [max(0, int(total[1] or total[2]) - sum(failed) - sum(skipped))]
    return sum(passed), sum(failed), sum(skipped)
