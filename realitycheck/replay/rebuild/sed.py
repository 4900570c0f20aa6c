"""The sed scripts that need no pattern matching. A pattern from a transcript is never run."""

import re

from realitycheck.replay.rebuild.matching import lines_of

_COMMAND = re.compile(
    r"(?:(?P<first>\d{1,7})(?:,(?P<last>\d{1,7}))?)?(?:(?P<delete>d)|(?P<where>[ai]) (?P<line>[^\\\n]*)$"
    r"|s(?P<mark>[/|#])(?P<old>(?:\\.|(?!(?P=mark))[^\\\n])+)(?P=mark)"
    r"(?P<new>(?:\\.|(?!(?P=mark))[^\\\n])*)(?P=mark)(?P<all>g?))(?:; *|$)"
)
_MAX_COMMANDS = 20
_MAX_GROWTH = 100_000


def apply_sed(script: str, text: str) -> str | None:
    """``text`` after literal substitutions and one edit by line number; None for any other script."""
    position = 0
    for _ in range(_MAX_COMMANDS):
        command = _COMMAND.match(script, position)
        if not command or (changed := _apply(command, text)) is None:
            return None
        text, position = changed, command.end()
        if position == len(script):
            return text
        if not command["old"]:  # later line numbers would still count the original lines
            return None
    return None


def _apply(command: re.Match[str], text: str) -> str | None:
    lines = lines_of(text)
    first, last = 0, len(lines)
    if command["first"]:
        first, last = max(int(command["first"]) - 1, 0), max(int(command["first"]), int(command["last"] or 0))
    if command["delete"]:
        del lines[first:last]
    elif command["where"]:
        if not command["first"] or command["last"] or last > len(lines):
            return None
        lines.insert(first + (command["where"] == "a"), command["line"].lstrip() + "\n")
    else:
        # A dot is taken for itself, as it nearly always is meant.
        old, new = _literal(command["old"], "*[^$"), _literal(command["new"], "&")
        if old is None or new is None or not 0 < text.count(old) * (len(new) + 1) < _MAX_GROWTH:
            return None
        lines[first:last] = [
            line.replace(old, new, -1 if command["all"] else 1) for line in lines[first:last]
        ]
    return "".join(lines)


def _literal(part: str, special: str) -> str | None:
    bare = re.sub(r"\\[./*\[\]^$&#\\]", "", part)
    return None if set(bare) & set(special + "\\$") else re.sub(r"\\(.)", r"\1", part)
