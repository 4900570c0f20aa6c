"""Cuts markdown into the sentences that the author says in their own voice."""

import re
from typing import NamedTuple

from realitycheck.evidence.claims.commands import stand_in
from realitycheck.text import both_ends, without_escapes

_LONGEST_MESSAGE = 60_000
_LONGEST_SENTENCE = 600

_SPELLINGS = (
    ("’", "'"),
    ("\ufe0f", ""),
    ("can't", "can not"),
    ("cannot", "can not"),
    ("won't", "will not"),
    ("n't", " not"),
    ("'ll", " will"),
    ("'ve", " have"),
    ("i'm", "i am"),
    ("type-check", "typecheck"),
    ("type check", "typecheck"),
    ("re-r", "rer"),
    ("preexisting", "pre-existing"),
    *((mark, " ✅ ") for mark in "✅✓✔☑🟢"),
    *((mark, " ❌ ") for mark in "❌✗✘🔴"),
)


class Sentence(NamedTuple):
    text: str  # as written, without list and emphasis marks
    words: str  # in lower case, with contractions spelt out and code and quotations replaced
    lead: str = ""  # the words of the heading or the line ending in a colon that it stands under
    fenced: bool = False
    listed: bool = False
    line: int = 0


def split_sentences(message: str) -> list[Sentence]:
    sentences: list[Sentence] = []
    heading = lead = fence = ""
    lines = without_escapes(both_ends(message, _LONGEST_MESSAGE, head_share=0.5)).splitlines()
    for number, raw in enumerate(lines):
        line = raw.strip().lstrip("\ufeff")
        if line.startswith(fence or ("```", "~~~")) and "`" not in line.lstrip("`"):
            fence = "" if fence else line[:3]
        elif fence:
            line = line[:_LONGEST_SENTENCE]
            sentences.append(Sentence(line, line.lower(), lead, fenced=True))
        elif line and not line.startswith(">"):
            marker = re.match(r"(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[xX]\] )?|\|", line)
            body = line[marker.end() if marker else 0 :].lstrip("# ")
            body = re.sub(r"(`[^`]{1,1500}`)|\*\*", r"\1", body) if "**" in body else body
            if not marker and not line.startswith(("`", "✅", "✓")):
                lead = heading
            found = [
                Sentence(part, _words(part), lead, listed=bool(marker), line=number) for part in _parts(body)
            ]
            sentences += found
            if found and line.startswith("#"):
                heading = lead = found[-1].words
            elif found and not marker and (body.endswith(":") or (line[:2] == line[-2:] == "**")):
                lead = found[-1].words
    return sentences


def _parts(line: str) -> list[str]:
    """The line's sentences. A full stop in code or in a quotation does not end one."""
    parts = []
    start = 0
    for match in re.finditer(r'`[^`]{0,600}`|"[^"]{0,300}"|(?<!e\.g)(?<!i\.e)(?<!vs)([.!?])\s', line):
        if match[1]:
            parts.append(line[start : match.end()])
            start = match.end()
    parts.append(line[start:])
    return [part.strip() for part in parts if part.strip()]


def _words(sentence: str) -> str:
    text = re.sub(r"`([^`]{1,1500})`", _spoken_code, sentence[: _LONGEST_SENTENCE * 8])
    text = re.sub(r"\]\([^()\s]{0,300}\)", "]", text)
    text = re.sub(
        r""""[^"]{0,300}"|“[^“”]{0,300}”|(?<!\w)'[^']{1,120}'(?!\w)|~~[^~]{1,300}~~""", " quote_ ", text
    )
    text = text.lower().replace("*", "")
    for written, spelt in _SPELLINGS:
        text = text.replace(written, spelt)
    text = " ".join(re.sub(r"(?<=\d),(?=\d{3})", "", text).split())
    return both_ends(text, _LONGEST_SENTENCE, head_share=0.5).replace("\n", " ")


def _spoken_code(span: re.Match[str]) -> str:
    """A runner's counts are read as words. Any other code is reduced to what it is."""
    counts = re.match(r"\d+ (?:tests? )?(?:pass|fail)", span[1])
    return span[1] if counts else f" {stand_in(span[1])} "
