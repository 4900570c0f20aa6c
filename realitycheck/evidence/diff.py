"""Unified diffs from kept text. In Python, so that a replay needs no git to get the same bytes."""

import difflib
from collections.abc import Iterator
from typing import NamedTuple

_EXACT_LINES = 1_500  # past this, lines that recur often are not used as anchors
_MATCHED_LINES = 6_000  # matching is quadratic at worst; past this, one block replaces the other


class Diff(NamedTuple):
    text: str
    added: int
    removed: int


def unified(before: str | None, after: str | None, context: int = 3) -> Diff:
    old, new = _lines(before), _lines(after)
    if old == new and before and after and before != after:
        endings = "CRLF" if "\r\n" in after else "LF"
        return Diff(f"[only line endings or the final newline differ; lines now end in {endings}]", 0, 0)
    lines = list(_hunks(old, new, context))
    added, removed = (sum(line[0] == sign for line in lines) for sign in "+-")
    return Diff("\n".join(lines), added, removed)


def _lines(text: str | None) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _hunks(old: list[str], new: list[str], context: int) -> Iterator[str]:
    skip = max(0, _shared_start(old, new) - context)
    old, new = old[skip:], new[skip:]
    tail = max(0, min(_shared_start(old[::-1], new[::-1]), len(old), len(new)) - 2 * context)
    old, new = old[: len(old) - tail], new[: len(new) - tail]
    if min(len(old), len(new)) > _MATCHED_LINES:
        groups = [[("replace", 0, len(old), 0, len(new))]]
    else:
        matcher = difflib.SequenceMatcher(None, old, new, autojunk=len(new) > _EXACT_LINES)
        groups = [list(group) for group in matcher.get_grouped_opcodes(context)]
    for group in groups:
        yield f"@@ -{skip + group[0][1] + 1} +{skip + group[0][3] + 1} @@"
        for action, old_from, old_to, new_from, new_to in group:
            if action == "equal":
                yield from (f" {line}" for line in old[old_from:old_to])
            else:
                yield from (f"-{line}" for line in old[old_from:old_to])
                yield from (f"+{line}" for line in new[new_from:new_to])


def _shared_start(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (left, right) in pairs if left != right), min(len(old), len(new)))
