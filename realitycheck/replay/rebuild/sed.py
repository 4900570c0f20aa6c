"""The sed scripts that need no pattern matching. A pattern from a transcript is never run."""

import re

from realitycheck.replay.rebuild.matching import lines_of

_ADDRESS = re.compile(r"(\d{1,7})(?:,(\d{1,7}))?")
_SUBSTITUTION = re.compile(r"s([/|#])((?:\\.|(?!\1)[^\\\n])+)\1((?:\\.|(?!\1)[^\\\n])*)\1(g?)")
_MAX_GROWTH = 2_000_000


def apply_sed(script: str, text: str) -> str | None:
    """``text`` after ``script``, or None if that is not a literal substitution or a deletion by line number."""
    lines = lines_of(text)
    first, last = 0, len(lines)
    if address := _ADDRESS.match(script):
        first, last = max(int(address[1]) - 1, 0), max(int(address[1]), int(address[2] or 0))
        script = script[address.end() :]
        if script == "d":
            return "".join(lines[:first] + lines[last:])
    if not (found := _SUBSTITUTION.fullmatch(script)):
        return None
    # A dot is taken for itself, as it nearly always is meant.
    old, new = _literal(found[2], "*[^$"), _literal(found[3], "&")
    if old is None or new is None or not 0 < text.count(old) * (len(new) + 1) < _MAX_GROWTH:
        return None
    lines[first:last] = [line.replace(old, new, -1 if found[4] else 1) for line in lines[first:last]]
    return "".join(lines)


def _literal(part: str, special: str) -> str | None:
    bare = re.sub(r"\\[./*\[\]^$&#\\]", "", part)
    return None if set(bare) & set(special + "\\$") else re.sub(r"\\(.)", r"\1", part)
