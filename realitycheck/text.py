"""Small text helpers, cheap enough to import on every tool call."""

import re

_ESCAPES = r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b[\]P^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\x1b[ -/]*[0-~]"
_CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"


def decode(data: bytes) -> str:
    """A file's text as people save it: UTF-8 or UTF-16, with or without a BOM."""
    utf16 = data.startswith((b"\xff\xfe", b"\xfe\xff"))
    return data.removeprefix(b"\xef\xbb\xbf").decode("utf-16" if utf16 else "utf-8", "replace")


def encodable(text: str) -> str:
    """``text`` without lone surrogates, which JSON allows and UTF-8 does not."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def without_escapes(text: str) -> str:
    """``text`` without colours and other terminal escape sequences."""
    return re.sub(_ESCAPES, "", text) if "\x1b" in text else text


def plain(text: str) -> str:
    """``text`` with nothing left that a terminal would act on."""
    return encodable(re.sub(_CONTROLS, "", without_escapes(text)))


def one_line(text: str, limit: int = 160) -> str:
    """``text`` as a single plain line of at most ``limit`` characters."""
    line = " ".join(plain(text[: limit * 8]).split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def both_ends(text: str, limit: int, head_share: float = 0.25) -> str:
    """The start and end of ``text`` in about ``limit`` characters, with the cut marked."""
    if len(text) <= limit:
        return text
    head = int(limit * head_share)
    return f"{text[:head]}\n[… {len(text) - limit} characters cut …]\n{text[len(text) - limit + head :]}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
