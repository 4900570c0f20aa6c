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


# Every form also matches when it is left open, so that no stretch is scanned twice.
_DOUBLE = r'"(?:[^"\\\n]|\\.)*+"?'
_SINGLE = r"'(?:[^'\\\n]|\\.)*+'?"
_CHARACTER = r"'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'"
_TRIPLE = r'""".*?(?:"""|\Z)'
_SLASHES = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_HASH = r"#[^\n]*"
_REGEX = r"(?:(?<=[(,=:\[!])|(?<=[,=:&|] ))/(?![/*>])(?:[^/\\\n\[]|\\.|\[[^\]\n]{0,80}+\]){1,200}+/"
_COMMENTS_AND_STRINGS = {
    "python": (_HASH, rf"{_TRIPLE}|'''.*?(?:'''|\Z)|{_DOUBLE}|{_SINGLE}"),
    "ruby": (rf"{_HASH}|(?<![^\n])=begin.*?(?:\n=end|\Z)", f"{_DOUBLE}|{_SINGLE}"),
    "js": (_SLASHES, rf"{_DOUBLE}|{_SINGLE}|`(?:[^`\\]|\\.)*+`?|{_REGEX}"),
    "go": (_SLASHES, f"{_DOUBLE}|{_CHARACTER}|`[^`]*+`?"),
    "rust": (
        _SLASHES,
        rf'r(?P<fence>#{{1,8}})".*?(?:"(?P=fence)|\Z)|\br"[^"]*+"?|"(?:[^"\\]|\\.)*+"?|{_CHARACTER}',
    ),
    "kotlin": (_SLASHES, rf"{_TRIPLE}|{_DOUBLE}|{_CHARACTER}|`[^`\n]*+`?"),
    "php": (rf"{_SLASHES}|#(?!\[)[^\n]*", f"{_DOUBLE}|{_SINGLE}"),
    **dict.fromkeys(("shell", "perl", "r", "elixir", "julia"), (_HASH, f"{_DOUBLE}|{_SINGLE}")),
}
_C_LIKE = (_SLASHES, f"{_TRIPLE}|{_DOUBLE}|{_CHARACTER}")


class Source:
    """Three views of one text, with equal offsets.

    ``text`` is as written, ``plain`` has comments blanked, and ``code`` has the insides of strings
    blanked as well.
    """

    def __init__(self, text: str, language: str) -> None:
        comment, string = _COMMENTS_AND_STRINGS.get(language, _C_LIKE)
        pattern = re.compile(f"(?P<comment>{comment})|{string}", re.DOTALL)
        stretches = text.lstrip("\ufeff").replace("\r\n", "\n").replace(UNSEEN, " ").split(GAP)
        self.text = UNSEEN.join(stretches)
        self.plain = UNSEEN.join(pattern.sub(_without_comment, stretch) for stretch in stretches)
        self.code = UNSEEN.join(pattern.sub(_without_content, stretch) for stretch in stretches)

    @cached_property
    def closers(self) -> dict[int, int]:
        """For each opening bracket that is closed, the offset just after its partner."""
        closers = {}
        opened: dict[str, list[int]] = {")": [], "]": [], "}": []}
        partner = {"(": ")", "[": "]", "{": "}"}
        for match in re.finditer(r"[()\[\]{}\0]", self.code):
            if match[0] == UNSEEN:
                opened = {closer: [] for closer in opened}
            elif match[0] in partner:
                opened[partner[match[0]]].append(match.start())
            elif opened[match[0]]:
                closers[opened[match[0]].pop()] = match.end()
        return closers


def _without_comment(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0]) if match["comment"] else match[0]


def _without_content(match: re.Match[str]) -> str:
    if match["comment"]:
        return _without_comment(match)
    # Line breaks go too, so that a long string does not look like the end of an indented block.
    return '"' + " " * (len(match[0]) - 2) + '"' if len(match[0]) > 1 else '"'
