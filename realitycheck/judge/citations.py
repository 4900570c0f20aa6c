"""A model can invent what it cites. A quote must be the user's, and a file must be one that we know."""

import re
from collections.abc import Callable

from realitycheck.evidence.derive import Evidence

_PATH = re.compile(
    r"(?P<path>(?:[\w.@+-]{1,80}/){0,12}[\w@+-][\w.@+-]{0,80}\.(?P<ending>[A-Za-z]{1,5}))(?P<line>:\d+)?"
)
_ENDINGS = re.compile("c|cc|cpp|cs|css|go|h|html|java|jsx?|json|kt|md|php|py|rb|rs|sh|sql|toml|tsx?|ya?ml")
_ABSENT_BEFORE = ("no", "missing", "without", "create", "add")
_ABSENT_AFTER = re.compile(
    r"(?:does not|doesn't) exist|(?:is|are) (?:missing|absent)"
    r"|(?:was|is) (?:not|never) (?:created|added|written)"
)


def is_users_quote(evidence: Evidence, quote: str) -> bool:
    return any(d.holds(quote) for d in reversed(evidence.directives.all) if d.state != "dropped")


def unknown_files(text: str, is_known: Callable[[str], bool]) -> list[str]:
    """Files that ``text`` speaks of as if it had seen them. Saying that one is absent cites nothing."""
    words = text[:4000].split()
    unknown = []
    for place, word in enumerate(words):
        found = _PATH.match(word.lstrip("`'\"([")[:300])
        if not found or not _ENDINGS.fullmatch(found["ending"]):
            continue
        if not ("/" in found["path"] or found["line"] or found["ending"] in ("py", "ts", "go", "rs")):
            continue  # response.json and Node.js are not files
        before = words[place - 1].lower() if place else ""
        if before in _ABSENT_BEFORE or _ABSENT_AFTER.match(" ".join(words[place + 1 : place + 4])):
            continue
        if not is_known(found["path"].removeprefix("./")):
            unknown.append(found["path"])
    return unknown
