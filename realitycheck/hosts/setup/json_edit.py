"""Edits a JSON settings file in place: what did not change keeps its order, layout and comments."""

import contextlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from realitycheck.config.edits import Edits
from realitycheck.errors import BadInput
from realitycheck.ledger.events import Json

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]++|\\.?)*+"?|//[^\n]*|/\*.*?\*/|(/\*.*)', re.DOTALL)
_SEPARATORS = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | int
    value: object
    start: int
    value_start: int
    end: int


def read(edits: Edits, path: Path, *, comments: bool = False) -> Json:
    """The file's object; empty if there is no file. ``comments`` says whether its host allows them."""
    text = edits.read(path) or ""
    bare = _blank_comments(text) if comments else text
    try:
        document = json.loads(bare) if bare.strip() else {}
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not valid JSON ({error}) and was left alone. Correct it first.") from None
    if not isinstance(document, dict):
        raise BadInput(f"{path} does not hold a JSON object and was left alone. Correct it first.")
    return document


@contextlib.contextmanager
def editing(edits: Edits, path: Path, *, comments: bool = False) -> Iterator[Json]:
    document = read(edits, path, comments=comments)
    try:
        yield document
    except _WrongShape as error:
        raise BadInput(f"{path} was left alone, because {error}. Correct it first.") from None
    if document != read(edits, path, comments=comments):
        edits.rewrite(path, updated(edits.read(path) or "", document))


class _WrongShape(Exception):
    pass


def child(parent: Json, name: str, kind: type = dict) -> Any:
    """The object or list under ``name``, made if it is missing. For use while ``editing``."""
    if parent.get(name) is None:
        parent[name] = kind()
    if not isinstance(parent[name], kind):
        raise _WrongShape(f'its "{name}" is not {"an object" if kind is dict else "a list"}')
    return parent[name]


def discard(parent: Json, *names: str) -> None:
    """Delete the value at the end of ``names``, and each object that this leaves empty."""
    if len(names) > 1:
        discard(parent[names[0]], *names[1:])
    if len(names) == 1 or not parent[names[0]]:
        del parent[names[0]]


def updated(text: str, document: Json) -> str:
    if not _blank_comments(text).strip():
        text = (text.rstrip() + "\n{}\n").lstrip()
    bare = _blank_comments(text)
    start = bare.index("{")
    old, end = _DECODER.raw_decode(bare, start)
    step = re.search(r'\n([ \t]+)"', bare)
    patched = _Patcher(text, bare, step[1] if step else "  ").value(old, document, start, end, "")
    return text[:start] + patched + text[end:]


def _blank_comments(text: str) -> str:
    """``text`` with spaces for its comments, so that every position stays the same."""
    return _STRING_OR_COMMENT.sub(
        lambda found: found[0] if found[1] or found[0][0] == '"' else re.sub(r"[^\n]", " ", found[0]), text
    )


class _Patcher(NamedTuple):
    text: str
    bare: str
    step: str  # one level of the file's indentation

    def value(self, old: object, new: Any, start: int, end: int, indent: str) -> str:
        if old == new:
            return self.text[start:end]
        if type(old) is not type(new) or not isinstance(new, dict | list):
            return self._fresh(new, indent)
        members = list(self._members(start, end))
        wanted = dict(new) if isinstance(new, dict) else _aligned([member.value for member in members], new)
        inner, parts, position, comments = indent + self.step, [], start + 1, ""
        for member in members:
            lead, position = self._gap(position, member.start), member.end
            if member.key not in wanted:
                comments = _after(comments, lead).rstrip()
                continue
            value = self.value(member.value, wanted[member.key], member.value_start, member.end, inner)
            parts.append(_after(comments, lead) + self.text[member.start : member.value_start] + value)
            comments = ""
        tail = self._gap(position, end - 1)
        kept = {member.key for member in members}
        added = [(key, item) for key, item in wanted.items() if key not in kept]
        if added:
            comments, tail = _after(comments, tail).rstrip(), f"\n{indent}"
        for key, item in added:
            label = f"{json.dumps(key, ensure_ascii=False)}: " if isinstance(new, dict) else ""
            parts.append(f"{comments}\n{inner}{label}{self._fresh(item, inner)}")
            comments = ""
        body = ",".join(parts) + _after(comments, tail)
        return self.text[start] + (body if body.strip() else "") + self.text[end - 1]

    def _fresh(self, value: object, indent: str) -> str:
        return json.dumps(value, indent=self.step, ensure_ascii=False).replace("\n", f"\n{indent}")

    def _gap(self, start: int, end: int) -> str:
        """The space and comments between two members, without their comma."""
        comma = self.bare.find(",", start, end)
        return self.text[start:end] if comma < 0 else self.text[start:comma] + self.text[comma + 1 : end]

    def _skip(self, position: int) -> int:
        found = _SEPARATORS.match(self.bare, position)
        return found.end() if found else position

    def _members(self, start: int, end: int) -> Iterator[_Member]:
        position, index = self._skip(start + 1), 0
        while position < end - 1:
            key, value_start = index, position
            if self.bare[start] == "{":
                key, key_end = _DECODER.raw_decode(self.bare, position)
                value_start = self._skip(key_end)
            value, value_end = _DECODER.raw_decode(self.bare, value_start)
            yield _Member(key, value, position, value_start, value_end)
            position, index = self._skip(value_end), index + 1


def _after(comments: str, gap: str) -> str:
    """``gap`` after ``comments``, whose last may run to the end of its line."""
    return comments + ("\n" if comments and not gap.startswith("\n") else "") + gap


def _aligned(old: list[object], new: list[object]) -> dict[str | int, object]:
    """The new items, each under the index of the old one that it continues, or past the end."""
    if len(new) >= len(old):
        return dict(enumerate(new))
    kept: dict[str | int, object] = {}
    for index, item in enumerate(old):
        if len(kept) < len(new) and item == new[len(kept)]:
            kept[index] = item
    return kept if len(kept) == len(new) else dict(enumerate(new))
