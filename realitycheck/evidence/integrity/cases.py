"""Reduces each test in a file to what it checks and whether it runs."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from realitycheck.evidence.integrity.blocks import Block, find_blocks
from realitycheck.evidence.integrity.dialects import DIALECTS, Dialect
from realitycheck.evidence.paths import language
from realitycheck.evidence.source import UNSEEN, Source
from realitycheck.text import one_line

NAMELESS = "a test whose name is not shown"

_DEEPEST_SUITE = 16
_LONGEST_REMEMBERED = 30_000  # characters; a parsed file takes many times its size
_TABLE = (
    r"(?i)parametri[sz]e|parameteri[sz]e|\.each\b|\bfor(?:each)?\b|subTest|test_?case|#\[case|InlineData"
    r"|DataRow|DataProvider|@given|arguments:"
)
_LITERAL = r"""(?<![\w.])\d[\w.]*|"[^"\n]{0,200}"|'[^'\n]{0,200}'"""
_NOISE = {
    "if",
    "for",
    "while",
    "print",
    "println",
    "log",
    "Log",
    "Logf",
    "func",
    "function",
    "async",
    "return",
}
# In normal form: without spaces and brackets.
_VACUOUS = (
    r"(?i)(?:XCT)?assert[._!]?(?:is)?(?:true|ok|that)?!?(?:t,)?(?:true|1|notfalse)(?:,\".*|\.isTrue)?"
    r"|assert.*ortrue|assert\.?(?:is)?false(?:t,)?false|expecttrue\.tobetruthy"
    r"|(?:assert(?:[._]?(?:strict)?equals?|_eq!)?(?:t,)?|expect)(\w{1,20})(?:==|,|\.to(?:be|equal))\1"
)


class Skip(NamedTuple):
    how: str
    certain: bool  # rather than under a condition, such as the platform


class Case:
    """One test. Most are untouched by a change, so what they check is worked out only when asked."""

    def __init__(
        self, path: str, suite: str, source: Source, dialect: Dialect, block: Block, skips: list[Skip | None]
    ) -> None:
        self.path, self.suite, self.name = path, suite, block.name
        self._source, self._dialect, self._block = source, dialect, block
        self._code, self._plain = source.code[block.body : block.end], source.plain[block.body : block.end]
        self._marked_skips = [skip for skip in skips if skip]
        self.written = (block.marks, self._plain, self._code, *self._marked_skips)
        self.whole = block.whole and UNSEEN not in self._code
        self.body = _normal_form(self._plain)  # so that reformatting changes nothing

    @cached_property
    def _spans(self) -> dict[tuple[int, int], str | None]:
        """Where each assertion is, with its normal form, or None if it cannot fail."""
        spans = {}
        for start, end in _assertion_spans(self._source, self._dialect, self._block):
            normal = _normal_form(self._source.plain[start:end])
            spans[start, end] = None if len(normal) < 200 and re.fullmatch(_VACUOUS, normal) else normal
        return spans

    @cached_property
    def assertions(self) -> dict[str, str]:
        """From normal form to the text as written."""
        found = {
            normal: one_line(self._source.plain[start:end], 80)
            for (start, end), normal in self._spans.items()
            if normal is not None
        }
        if self._dialect.block == "braces" and re.search(r"should_panic|\bexpected ?=", self._block.marks):
            found["raises"] = "the expected exception"
        return found

    @cached_property
    def calls(self) -> frozenset[str]:
        vacuous = (span for span, normal in self._spans.items() if normal is None)
        edges = pairwise([(0, self._block.body), *vacuous, (self._block.end, 0)])
        real_code = " ".join(self._source.code[end:start] for (_, end), (start, _) in edges)
        return frozenset(re.findall(r"\b([A-Za-z_]\w*+)!?\(", real_code)) - _NOISE

    @cached_property
    def words(self) -> frozenset[str]:
        """Without its own variables."""
        variables = re.findall(r"(?<!\.)\b(\w++) :?= ", self._code)
        return frozenset(re.findall(r"\w+", self._plain)).difference(variables)

    @cached_property
    def literals(self) -> frozenset[str]:
        marks = self._block.marks
        return literals_in(f"{marks if re.search(_TABLE, marks) else ''} {self._plain}")

    @cached_property
    def skip(self) -> Skip | None:
        applied = (*self._marked_skips, *_skips_in_body(self._code, self._dialect))
        return max(applied, key=lambda skip: skip.certain, default=None)

    @cached_property
    def table(self) -> bool:
        """Whether it runs over a list of inputs."""
        is_marked = bool(re.search(_TABLE, self._block.marks + self._code))
        return is_marked or _has_computed_name(self._source, self._dialect, self._block)


class ParsedFile(NamedTuple):
    cases: list[Case]
    helpers: set[str]  # other functions, where the language declares them like tests
    plain: str  # its text without comments


def parse_tests(path: str, text: str | None) -> ParsedFile:
    """The result is shared: what one stop sees after a change, the next sees before one."""
    return (_parse if len(text or "") > _LONGEST_REMEMBERED else _remembered)(path, text)


def _parse(path: str, text: str | None) -> ParsedFile:
    dialect = DIALECTS.get(language(path))
    if not text or not dialect:
        return ParsedFile([], set(), "")
    source = Source(text, language(path))
    blocks = find_blocks(source, dialect)
    functions = [block for block in blocks if not block.is_suite]
    is_test = re.compile(dialect.is_test)
    found = [block for block in functions if is_test.search(f"{block.marks} {block.name}")]
    # A test stops where the next starts, even if a bracket is missing.
    limits = [block.start for block in found[1:]] + [len(source.code)]
    tests = {
        block.body: block if block.body <= block.end <= limit else _cut(block, limit)
        for block, limit in zip(found, limits, strict=False)
    }
    file_skip = _file_skip(source, dialect, list(tests.values()))
    focus = dialect.block == "call" and any(map(_is_focused, blocks))
    cases = []
    for block, suites in _with_suites(blocks):
        if block.body not in tests:
            continue
        skips = [file_skip] + [
            _marked_skip(owner.marks, dialect) for owner in (*suites, block) if owner.marks
        ]
        if focus and not any(map(_is_focused, (*suites, block))):
            skips.append(Skip("left out by .only on another test", certain=True))
        suite = " ".join(owner.name for owner in suites)
        cases.append(Case(path, suite, source, dialect, tests[block.body], skips))
    cases += [Case(path, "", source, dialect, block, []) for block in _headless(source, blocks)]
    helpers = {block.name for block in functions if block.body not in tests}
    return ParsedFile(cases, helpers, source.plain)


_remembered = lru_cache(maxsize=128)(_parse)


def _cut(block: Block, limit: int) -> Block:
    return block._replace(
        end=max(block.body, min(block.end, limit)), whole=block.whole and block.end <= limit
    )


def _headless(source: Source, blocks: list[Block]) -> Iterator[Block]:
    """What follows each unseen stretch: the rest of a test, perhaps, whose name is not shown."""
    if not (gaps := [match.end() for match in re.finditer(UNSEEN, source.code)]):
        return
    edges = sorted({*(gap - 1 for gap in gaps), *(block.start for block in blocks), len(source.code)})
    for gap in gaps:
        yield Block(NAMELESS, False, "", gap, gap, edges[bisect_left(edges, gap)], whole=False)


def _with_suites(blocks: list[Block]) -> Iterator[tuple[Block, list[Block]]]:
    suites: list[Block] = []
    for block in blocks:
        suites = [
            suite for suite in suites if suite.end > block.start and (suite.whole or not block.is_suite)
        ]
        if block.is_suite:
            suites = [
                *suites[-_DEEPEST_SUITE:],
                block._replace(marks=block.marks[:1000], name=block.name[:200]),
            ]
        else:
            yield block, suites


def _has_computed_name(source: Source, dialect: Dialect, block: Block) -> bool:
    return dialect.block == "call" and (
        "${" in block.name or '"' not in source.code[block.start : block.body]
    )


def _normal_form(text: str) -> str:
    text = "".join(text.split()).replace(",)", ")").replace(",]", "]").replace(",}", "}")
    return text.replace("(", "").replace(")", "").replace(";", "").replace("\\", "").replace("'", '"')


def literals_in(text: str) -> frozenset[str]:
    return frozenset(literal.strip("\"'") for literal in re.findall(_LITERAL, text))


def _assertion_spans(source: Source, dialect: Dialect, block: Block) -> Iterator[tuple[int, int]]:
    code = source.code
    starts = [match.start() for match in re.compile(dialect.assertion).finditer(code, block.body, block.end)]
    boundary = re.compile(r"[(\[{;}]|\n(?![ \t]*+\.)")
    done = block.body
    for start in starts:
        if start < done:
            continue
        end = start
        while (stop := boundary.search(code, end, block.end)) and stop[0] in "([{":
            end = min(source.closers.get(stop.start(), stop.end()), block.end)
        end = stop.start() if stop else block.end
        # What is checked comes first in "if got != want { t.Error() }" and in "value.Should()".
        guard = r"\bif (?:[^\n]|(?<=[(,&|])\n)*\{\s*$" + (r"|[\w.()]+$" if code[start] == "." else "")
        lead = re.search(guard, code[max(done, start - 200) : start])
        yield start - (len(lead[0]) if lead else 0), end
        done = end


def _is_focused(block: Block) -> bool:
    return bool(re.match(r"f(?:it|describe)\b|[\w.]{0,40}\.only\b", block.marks))


def _marked_skip(marks: str, dialect: Dialect) -> Skip | None:
    for pattern, certain in ((dialect.skip_mark, True), (dialect.conditional_mark, False)):
        if match := re.search(pattern, marks):
            spelling = re.match(r"[^\s(]{1,60}", marks[match.start() :].lstrip(", "))
            return Skip(spelling[0] if spelling else match[0], certain)
    return None


def _file_skip(source: Source, dialect: Dialect, tests: list[Block]) -> Skip | None:
    edges = [(0, 0), *((test.start, test.end) for test in tests), (len(source.code), 0)]
    # Go's build constraints are comments.
    view = source.text if "//" in dialect.file_skip else source.code
    outside = "\n".join(view[end:start] for (_, end), (start, _) in pairwise(edges))
    for pattern, certain in ((dialect.file_skip, True), (dialect.conditional_file_skip, False)):
        if match := re.search(pattern, outside):
            return Skip(f"{one_line(match[0], 50).rstrip('(')} on the whole file", certain)
    return None


def _skips_in_body(code: str, dialect: Dialect) -> Iterator[Skip]:
    for match in re.finditer(dialect.skip_call, code):
        certain = not match.groupdict().get("maybe") and _always_reached(code, match.start())
        yield Skip(match[0].partition("(")[0].strip(), certain)
        break
    first_assertion = re.search(dialect.assertion, code)
    if first_assertion:
        returns = re.compile(r"\breturn(?: None| Ok\(\(\)\))?[ \t]*+(?:;|\n)").finditer(
            code, 0, first_assertion.start()
        )
        if any(_always_reached(code, match.start()) for _, match in zip(range(8), returns, strict=False)):
            yield Skip("an early return", certain=True)


def _always_reached(code: str, at: int) -> bool:
    """Whether a statement stands at the top level of the test's body, under no condition."""
    before = code[:at]
    above, _, indent = before.rpartition("\n")
    if indent.strip() or before.count("{") != before.count("}"):
        return False
    lines = [line for line in above.split("\n") if line.strip()]
    return not lines or len(indent) <= len(lines[0]) - len(lines[0].lstrip())
