"""Find where a piece of text belongs in another."""

import re
from collections import Counter
from itertools import islice

Span = tuple[int, int]

_LAYOUT = " \t\n,;()'\""  # what formatters add, drop and swap
_MAX_TRIES = 50


def lines_of(text: str) -> list[str]:
    """Lines with their ends. Unlike ``str.splitlines``, a form feed does not end one."""
    *lines, last = text.split("\n")
    return [line + "\n" for line in lines] + ([last] if last else [])


def find_lines(text: str, lines: str, start: int = 0) -> int:
    """Like ``str.find``, for a match that begins a line."""
    if text.startswith(lines, start) and text[max(start - 1, 0) : start] in ("", "\n"):
        return start
    found = text.find("\n" + lines, start)
    return found + 1 if found >= 0 else -1


def find_trimmed_lines(text: str, block: str, start: int) -> Span | None:
    """Where the lines of ``block`` are after ``start``, whatever their indentation."""
    lines, wanted = lines_of(text[start:]), lines_of(block)
    trimmed, target = ("".join(f"{line.strip()}\n" for line in side) for side in (lines, wanted))
    if (found := find_lines(trimmed, target)) < 0:
        return None
    first = trimmed.count("\n", 0, found)
    start += sum(map(len, lines[:first]))
    return start, start + sum(map(len, lines[first : first + len(wanted)]))


def overlap(left: str, right: str) -> int:
    """The length of the longest end of ``left`` that starts ``right``, if it is more than a bracket."""
    probe = right[: len(right) - len(right.lstrip()) + 6]
    at = max(0, len(left) - len(right)) - 1
    for _ in range(_MAX_TRIES):
        at = left.find(probe, at + 1)
        if at < 0:
            break
        if right.startswith(left[at:]):
            return len(left) - at
    return 0


def with_context(text: str, start: int, end: int, lines: int = 3) -> Span:
    """The span widened to whole lines, and some more on each side."""
    end = max(start, end - 1)
    for _ in range(lines + 1):
        start = max(text.rfind("\n", 0, start), 0)
        end = text.find("\n", end) + 1 or len(text)
    return start + (start > 0), end


def locate(text: str, block: str) -> Span | None:
    """Where ``block`` is in ``text``, even if a formatter or a script has touched one of them."""
    found = text.find(block)
    if found >= 0:
        return found, found + len(block)
    return _apart_from_layout(text, block) or _by_shared_lines(text, block)


def _apart_from_layout(text: str, block: str) -> Span | None:
    wanted = re.sub(f"[{_LAYOUT}]+", "", block)
    found = re.sub(f"[{_LAYOUT}]+", "", text).find(wanted)
    if found < 0 or len(wanted) < 8:
        return None
    kept = [mark.start() for mark in islice(re.finditer(f"[^{_LAYOUT}]", text), found, found + len(wanted))]
    lead = len(block) - len(block.lstrip(_LAYOUT))
    trail = len(block) - len(block.rstrip(_LAYOUT))
    start = kept[0] - _margin(text[: kept[0]][::-1], block[:lead][::-1])
    return start, kept[-1] + 1 + _margin(text[kept[-1] + 1 :], block[len(block) - trail :])


def _margin(text: str, margin: str) -> int:
    """How much of the layout that ``text`` starts with stands for the block's own ``margin``."""
    if not margin:
        return 0
    layout = text[: len(text) - len(text.lstrip(_LAYOUT))]
    lines, ends = layout.split("\n"), margin.count("\n")
    if margin.endswith("\n"):
        return min(len(layout), len("\n".join(lines[:ends])) + 1)
    return len("\n".join(lines[: ends + 1]))


def _by_shared_lines(text: str, block: str) -> Span | None:
    lines, wanted = lines_of(text), [line.strip() for line in lines_of(block)]
    counts = Counter(line.strip() for line in lines)
    unique = {line.strip(): number for number, line in enumerate(lines) if counts[line.strip()] == 1}
    telling = [(index, line) for index, line in enumerate(wanted) if len(line) > 5 and counts[line] < 2]
    pairs = [(index, unique[line]) for index, line in telling if line in unique]
    if len(pairs) < max(2, len(telling) / 2):
        return None
    first = max(0, pairs[0][1] - pairs[0][0])
    last = pairs[-1][1] + len(wanted) - pairs[-1][0]
    if not 0 < last - first <= 2 * len(wanted) + 5:
        return None
    start, found = sum(map(len, lines[:first])), "".join(lines[first:last])
    return start, start + len(found if block.endswith("\n") else found.removesuffix("\n"))
