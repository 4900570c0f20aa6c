"""The brief's tags. Session text cannot open or close one, so it cannot pose as another part."""

import re

from realitycheck.ledger.redact import redact
from realitycheck.text import one_line, plain

_TAGS = "directives?|changes|diff|commands|facts|earlier_findings|final_message|files_read|file|system"
_OWN_TAG = re.compile(rf"<(?=\s{{0,20}}/?\s{{0,20}}(?:{_TAGS})\b)", re.IGNORECASE)


def quoted(text: str) -> str:
    """Session text, masked and defused. All of it passes through here on its way out."""
    return _OWN_TAG.sub("‹", redact(plain(text)))


def element(tag: str, text: str, **attributes: str) -> str:
    safe = {name: quoted(one_line(value, 300)).replace('"', "'") for name, value in attributes.items()}
    opening = "".join(f' {name}="{value}"' for name, value in safe.items())
    return f"<{tag}{opening}>\n{quoted(text)}\n</{tag}>\n"


def section(tag: str, markup: str) -> str:
    """Wraps what is already quoted. An empty section is left out."""
    return f"<{tag}>\n{markup.rstrip()}\n</{tag}>\n\n" if markup else ""


def share(sizes: list[int], room: int) -> list[int]:
    """Split ``room`` so that small items stay whole and large ones are cut to the same size."""
    shares = [0] * len(sizes)
    for done, place in enumerate(sorted(range(len(sizes)), key=sizes.__getitem__)):
        shares[place] = min(sizes[place], max(0, room) // (len(sizes) - done))
        room -= shares[place]
    return shares
