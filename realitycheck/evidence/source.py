"""Source text with its comments and strings told apart from code, without a parser for each language.

The text may be a fragment or may not compile, so nothing here can fail.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from realitycheck.ledger.events import GAP

UNSEEN = "\0"
"""Stands in the code for a stretch that the record does not show."""


class FileVersions(NamedTuple):
    """A changed file. A side is None where the file does not exist, and may hold ``GAP`` lines."""

    path: str
    before: str | None
    after: str | None


def net_changes(files: Sequence[FileVersions]) -> list[FileVersions]:
    """``files`` with successive edits of one path joined. Separate fragments of a path stay apart."""
    joined: list[FileVersions] = []
    latest: dict[str, int] = {}
    for path, before, after in files:
        if path in latest and joined[latest[path]].after == before:
            joined[latest[path]] = joined[latest[path]]._replace(after=after)
        else:
            latest[path] = len(joined)
            joined.append(FileVersions(path, before, after))
    return [file for file in joined if file.before != file.after]


# Every form also matches when it is left open, so that no stretch is scanned twice. Every form
# starts with a plain character, which lets the search skip quickly over the code between them.
_DOUBLE = r'"(?:[^"\\\n]|\\.)*+"?'
_SINGLE = r"'(?:[^'\\\n]|\\.)*+'?"
_CHARACTER = r"'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'"
_TRIPLE = r'""".*?(?:"""|\Z)'
_SLASHES = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_HASH = r"#[^\n]*"
_REGEX = r"/(?:(?<=[(,=:\[!]/)|(?<=[,=:&|] /))(?![/*>])(?:[^/\\\n\[]|\\.|\[[^\]\n]{0,80}+\]){1,200}+/"
_COMMENTS_AND_STRINGS = {
    "python": (_HASH, rf"{_TRIPLE}|'''.*?(?:'''|\Z)|{_DOUBLE}|{_SINGLE}"),
    "ruby": (rf"{_HASH}|=(?<![^\n]=)begin.*?(?:\n=end|\Z)", f"{_DOUBLE}|{_SINGLE}"),
    "js": (_SLASHES, rf"{_DOUBLE}|{_SINGLE}|`(?:[^`\\]|\\.)*+`?|{_REGEX}"),
    "go": (_SLASHES, f"{_DOUBLE}|{_CHARACTER}|`[^`]*+`?"),
    "rust": (
        _SLASHES,
        rf'r(?P<fence>#{{1,8}})".*?(?:"(?P=fence)|\Z)|r(?<!\wr)"[^"]*+"?|"(?:[^"\\]|\\.)*+"?|{_CHARACTER}',
    ),
    "kotlin": (_SLASHES, rf"{_TRIPLE}|{_DOUBLE}|{_CHARACTER}|`[^`\n]*+`?"),
    "php": (rf"{_SLASHES}|#(?!\[)[^\n]*", f"{_DOUBLE}|{_SINGLE}"),
    **dict.fromkeys(("shell", "perl", "r", "elixir", "julia"), (_HASH, f"{_DOUBLE}|{_SINGLE}")),
}
_C_LIKE = (_SLASHES, f"{_TRIPLE}|{_DOUBLE}|{_CHARACTER}")
_COMMENT_STARTS = ("#", "//", "/*", "=begin")


class Source:
    """Three views of one text, with equal offsets.

    ``text`` is as written, ``plain`` has comments blanked, and ``code`` has the insides of strings
    blanked as well.
    """

    def __init__(self, text: str, language: str) -> None:
        pattern = re.compile("|".join(_COMMENTS_AND_STRINGS.get(language, _C_LIKE)), re.DOTALL)
        stretches = text.lstrip("\ufeff").replace("\r\n", "\n").replace(UNSEEN, " ").split(GAP)
        self.text = UNSEEN.join(stretches)
        views = [_blanked(stretch, pattern) for stretch in stretches]
        self.plain = UNSEEN.join(plain for plain, _ in views)
        self.code = UNSEEN.join(code for _, code in views)

    @cached_property
    def closers(self) -> dict[int, int]:
        """For each opening bracket that is closed, the offset just after its partner."""
        closers = {}
        opened: dict[str, list[int]] = {")": [], "]": [], "}": []}
        partner = {"(": ")", "[": "]", "{": "}"}
        for match in re.finditer(r"[()\[\]{}\0]", self.code):
            mark = match[0]
            if mark in partner:
                opened[partner[mark]].append(match.start())
            elif mark == UNSEEN:
                opened = {closer: [] for closer in opened}
            elif waiting := opened[mark]:
                closers[waiting.pop()] = match.end()
        return closers


def _blanked(text: str, comment_or_string: re.Pattern[str]) -> tuple[str, str]:
    """``text`` without its comments, and without the insides of its strings as well."""
    plain: list[str] = []
    code: list[str] = []
    done = 0
    for match in comment_or_string.finditer(text):
        between, found, done = text[done : match.start()], match[0], match.end()
        if not found.startswith(_COMMENT_STARTS):
            # Line breaks go too, so that a long string does not look like the end of an indented block.
            blank = '"' + " " * (len(found) - 2) + '"' if len(found) > 1 else '"'
        elif "\n" in found:
            found = blank = "\n".join([" " * len(line) for line in found.split("\n")])
        else:
            found = blank = " " * len(found)
        plain += between, found
        code += between, blank
    return "".join(plain) + text[done:], "".join(code) + text[done:]
