"""Masks secrets in text, and recognises files that hold nothing else.

This runs on every tool call, in a fresh process, where compiling a pattern costs more than running
it. So each pattern waits behind a substring test.
"""

from realitycheck.ledger.redact.assignments import assigned_secrets
from realitycheck.ledger.redact.files import is_secret_file, mentions_secret_file
from realitycheck.ledger.redact.pem import private_keys
from realitycheck.ledger.redact.shapes import shaped_secrets
from realitycheck.ledger.redact.values import MASK

__all__ = ["MASK", "is_secret_file", "mentions_secret_file", "redact"]

_MOST_PASSES = 4


def redact(text: str) -> str:
    """``text`` with each secret replaced by ``[masked]``, and every line still in its place."""
    for _ in range(_MOST_PASSES):  # a mask can change how the text beside it reads
        text, previous = _mask(text), text
        if text == previous:
            break
    return text


def _mask(text: str) -> str:
    # U+0130 is the one character that grows when lowered, which would shift every later offset.
    lowered = text.replace("\u0130", "i").lower()
    spans = private_keys(text) + shaped_secrets(text, lowered) + assigned_secrets(text, lowered)
    pieces = []
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], MASK]
        done = max(done, end)
    return "".join(pieces) + text[done:]
