"""Finds stubs and to-do notes that a change added."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from realitycheck.evidence.paths import language, path_kind
from realitycheck.evidence.source import FileVersions, Source, net_changes
from realitycheck.text import one_line

__all__ = ["FileVersions", "Placeholder", "find_placeholders"]


class Placeholder(NamedTuple):
    path: str
    line: int  # 1-based, in the text that was given
    text: str


_LONGEST_LINE = 400
_SIGNS = (
    r"todo|fixme|xxx|implement|rest of|remain|existing|placeholder|stub|goes here|code here|logic here"
    r"|brevity|in a real"
)
_NOTE = (
    r"(?<![\w.`'\"/-])(?:TODO|FIXME)\b(?! (?:list|item|app|comment|marker)s?\b)|\bXXX:"
    r"|(?i:^\W*(?:todo|fixme) ?[:(]|@todo\b"
    r"|^\W*(?:the )?rest of (?:the )?(?:\w+ )?"
    r"(?:code|file|implementation|function|method|class|logic|component)s?"
    r"(?:\W*$| (?:here|goes|remains?|stays?|unchanged|omitted|is unchanged))"
    r"|(?:\.\.\.|…) ?\(?(?:rest of|existing|remaining)\b|\b(?:implementation|code|logic) goes here"
    r"|\byour (?:code|logic) here"
    r"|\bomitted for brevity|\bin a real (?:implementation|app)"
    r"|\b(?:placeholder|stub) (?:implementation|for now)"
    r"|^\W*(?:placeholder|stub|not (?:yet )?implemented(?: yet)?|implement (?:me|this|later)"
    r"|to be implemented)\W*$)"
)
_STUB = (
    r"\braise NotImplementedError\b|\b(?:todo|unimplemented)! ?[({]|(?<!\.)\bTODO\(|"
    r"\bthrow (?:new )?NotImplemented(?:Exception|Error)\b"
)
_FAILS = r"\b(?:throw|raise|panic|fatalError|errors\.New|Errorf)\b"
_EXCUSE = (
    r"""(?i)["'`](?:\w+:? ){0,2}"""
    r"""(?:not (?:yet )?implemented|unimplemented|todo(?=[^\w ]| implement)|implement me)"""
)
_ABSTRACT_CLASS = (
    r"\b(?:ABC|ABCMeta|Protocol|Interface|abstract)\b|\bclass (?:_?Base|Abstract)"
    r"|\bclass \w+(?:Base|Mixin|Interface)\b"
)


def find_placeholders(files: Sequence[FileVersions]) -> list[Placeholder]:
    """Placeholders that are new. One that was only moved or re-indented is not."""
    changed = [f for f in net_changes(files) if language(f.path) and path_kind(f.path) in ("source", "test")]
    found = [placeholder for file in changed for placeholder in _placeholders(file.path, file.after)]
    if not found:
        return []
    known = Counter(old.text for file in changed for old in _placeholders(file.path, file.before))
    added = []
    for placeholder in found:
        known[placeholder.text] -= 1
        if known[placeholder.text] < 0:
            added.append(placeholder)
    return list(dict.fromkeys(added))


def _placeholders(path: str, text: str | None) -> Iterator[Placeholder]:
    if not text or not re.search(_SIGNS, text.lower()):
        return
    source = Source(text, language(path))
    lines = source.text.split("\n")
    stubs_count = path_kind(path) == "source"  # a test's fakes are stubs on purpose
    start = 0
    owner = ""
    for index, whole in enumerate(lines):
        line = whole[:_LONGEST_LINE]
        plain, code = source.plain[start : start + len(line)], source.code[start : start + len(line)]
        start += len(whole) + 1
        if "class " in code:
            owner = code
        elif code.startswith(("def ", "async def ", "function ", "export function ")):
            owner = ""
        if not re.search(_SIGNS, line.lower()):
            continue
        comment = "".join(written for written, kept in zip(line, plain, strict=True) if kept == " ")
        stub = stubs_count and (
            re.search(_STUB, code) or (re.search(_FAILS, code) and re.search(_EXCUSE, plain))
        )
        if re.search(_NOTE, comment.strip()) or (stub and not _is_abstract(lines, index, owner)):
            yield Placeholder(path, index + 1, one_line(line))


def _is_abstract(lines: list[str], index: int, owner: str) -> bool:
    """Whether the line leaves the work to a subclass, rather than to later."""
    if re.search(_ABSTRACT_CLASS, owner) or re.search(
        r"(?i)subclass|overrid|abstract", lines[index][:_LONGEST_LINE]
    ):
        return True
    above = [line[:_LONGEST_LINE].strip() for line in reversed(lines[max(0, index - 40) : index])]
    header = next(
        (number for number, line in enumerate(above) if line.startswith(("def ", "async def "))), None
    )
    if header is None:
        return False
    decorators = [line for line in above[header + 1 : header + 4] if line.startswith("@")]
    return bool(
        re.search(r"(?i)abstract|overload|singledispatch|subclass", " ".join(decorators + above[:header]))
    )
