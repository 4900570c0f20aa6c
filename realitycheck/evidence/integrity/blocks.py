"""Locates the tests and the suites that hold them."""

import re
from bisect import bisect_right
from typing import NamedTuple

from realitycheck.evidence.integrity.dialects import Dialect
from realitycheck.evidence.source import UNSEEN, Source

_LONGEST_HEADER = 400
# A bracket that plainly closes on its own line continues nothing, so it is passed over.
_INDENT_OR_OPEN_BRACKET = r"\n[ \t]*+(?=\S)|\((?![^()\[\n\0]*+\))|\[(?![^\[\](\n\0]*+\])"
_BETWEEN_MARKS = (
    r"\s*+(?:(?:pub(?:\(\w+\))?|public|private|protected|internal|static|final|async|suspend"
    r"|open|override)\s++)*+"
)


class Block(NamedTuple):
    name: str
    is_suite: bool
    marks: str  # decorators, annotations, modifiers and options
    start: int
    body: int
    end: int
    whole: bool  # its end was seen


def find_blocks(source: Source, dialect: Dialect) -> list[Block]:
    """Every suite and function in order of appearance. In "call" dialects the functions are all tests."""
    declarations = list(re.finditer(dialect.declaration, source.code))
    if dialect.block == "call":
        return [block for match in declarations if (block := _call(source, match))]
    marks = _Marks(source, dialect)
    ends = _indented_ends(source) if dialect.block == "indent" else {}
    line_starts = sorted(ends)
    blocks = []
    limits = [match.start() for match in declarations[1:]] + [len(source.code)]
    for match, limit in zip(declarations, limits, strict=False):
        group = "suite" if match.groupdict().get("suite") else "test"
        name = source.plain[match.start(group) : match.end(group)].strip("`")
        start, marked = marks.before(match.start())
        if dialect.block == "indent":
            body = _after_header(source, match.end(), limit, ":\n" if dialect.is_test else "{\n")
            end = max(body, ends[line_starts[bisect_right(line_starts, match.start()) - 1]])
            whole = source.code[end : end + 1] != UNSEEN
            if not dialect.is_test:  # declared by a call, as in: it "adds" do
                marked = source.plain[match.start() : body][:_LONGEST_HEADER]
                name = _first_argument(source, match.end(), body)
        else:
            body = _after_header(source, match.end(), limit, "{;=")
            if source.code[body - 1 : body] == "=":  # fun adds() = runTest { ... }
                body = _after_header(source, body, limit, "{\n")
            whole = source.code[body - 1 : body] == "{" and body - 1 in source.closers
            end = source.closers[body - 1] - 1 if whole else len(source.code)
        blocks.append(Block(name, group == "suite", marked, start, body, end, whole))
    return blocks


def _after_header(source: Source, at: int, limit: int, stops: str) -> int:
    """Just past the first of ``stops`` that is outside brackets."""
    while at < limit:
        if source.code[at] in stops:
            return at + 1
        at = source.closers.get(at, at + 1)
    return at


def _first_argument(source: Source, start: int, end: int) -> str:
    code = source.code[start : min(end, start + _LONGEST_HEADER)]
    match = re.search(r'" *"|[\w.:$]+', code)
    return source.plain[start + match.start() : start + match.end()].strip("\"'`") if match else ""


def _call(source: Source, match: re.Match[str]) -> Block | None:
    code, closers = source.code, source.closers
    opener = match.end() + (code[match.end()] == " ")
    if code[opener] == '"':  # it.each`table`("name", ...)
        opener = code.find('"', opener + 1) + 1
    elif re.search(r"\.(?:each|for|skipIf|runIf|if)\b", match[0]):
        opener = closers.get(opener, opener)
    if code[opener : opener + 1] != "(" or code.endswith("function ", 0, match.start()):
        return None
    end = closers.get(opener, len(code) + 1) - 1
    header = code[opener : min(end, opener + _LONGEST_HEADER)]
    callback = re.search(r"=> ?\{?|\bfunction\b[^{]{0,80}\{", header)
    titled = header[1:].lstrip().startswith('"')
    if not (titled or callback) or (not titled and "," not in header and ".skip" in match[0]):
        return None
    if (
        ".skip" in match[0]
        and not callback
        and "," not in header
        and not match["suite"]
        and match["test"] == "test"
    ):
        return None  # test.skip("reason") inside a test
    body = opener + (callback.end() if callback else 1)
    options = code[opener:body].partition(",")[2]
    marks = source.plain[match.start() : opener][: _LONGEST_HEADER * 20] + options
    name = _first_argument(source, opener + 1, end)
    return Block(name, bool(match["suite"]), marks, match.start(), body, end, opener in closers)


def _indented_ends(source: Source) -> dict[int, int]:
    """For the start of each logical line, where the lines indented under it end."""
    code = source.code
    ends = {0: len(code)}
    opened: list[tuple[int, int]] = []
    continued_until = 0
    for match in re.finditer(_INDENT_OR_OPEN_BRACKET, f"\n{code}"):
        found = match[0]
        is_bracket = found[0] != "\n"
        at = match.start() - is_bracket
        if at < continued_until:
            continue
        if is_bracket:
            continued_until = source.closers.get(at, 0)
            continue
        indent = len(found[1:].expandtabs())
        while opened and opened[-1][0] >= indent:
            ends[opened.pop()[1]] = at
        opened.append((indent, at))
    return ends | {start: len(code) for _, start in opened}


class _Marks:
    """The decorators, annotations or attributes of a file."""

    def __init__(self, source: Source, dialect: Dialect) -> None:
        self.source = source
        self.spans: list[tuple[int, int]] = []
        for match in re.finditer(dialect.mark, source.code):
            if not self.spans or match.start() >= self.spans[-1][1]:
                self.spans.append((match.start(), source.closers.get(match.end(), match.end())))

    def before(self, declaration: int) -> tuple[int, str]:
        """Where the marks on a declaration start, and their text."""
        start = declaration
        index = bisect_right(self.spans, (declaration, 0)) - 1
        while index >= 0 and self.spans[index][1] <= start:
            if start - self.spans[index][1] > _LONGEST_HEADER * 4:
                break
            if not re.compile(_BETWEEN_MARKS).fullmatch(self.source.code, self.spans[index][1], start):
                break
            start = self.spans[index][0]
            index -= 1
        return start, " ".join(self.source.plain[start:declaration].split())
