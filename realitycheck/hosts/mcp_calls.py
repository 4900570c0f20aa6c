"""Calls to MCP tools, which mean the same on every host."""

from __future__ import annotations

import re

from realitycheck.hosts.claude.tools import WRITING_MCP_TOOLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from realitycheck.ledger.events import Event

# A whole word of a tool's name: "pytest" and "typecheck", but not "checkout" or "testimonial".
_CHECK_WORD = "[a-z]*(test|build|lint|check)(s|ing|er)?|diagnos[a-z]*"
_LOOKALIKES = ("latest", "greatest", "fastest", "shortest", "contest", "contests", "attest", "uncheck")
# Its output is not kept, as the judge would get it even with judge.include_diff = false.
_NO_RESULT = "this MCP tool may have run a check; its result was not recorded"


def mcp_event(name: str, finished: bool) -> Event | None:
    """``name`` is mcp__SERVER__TOOL. A look before one of our own tools names the session for our server."""
    if "realitycheck" in name:
        return None if finished else {"kind": "look"}
    if not finished:
        return None
    name = name[:200]
    if re.fullmatch(WRITING_MCP_TOOLS, name):
        return {"kind": "edit", "paths": []}
    return {"kind": "unseen", "what": name, "report": _NO_RESULT} if _may_run_a_check(name) else None


def _may_run_a_check(name: str) -> bool:
    words = re.findall("[A-Z]?[a-z]+", name.removeprefix("mcp__").partition("__")[2])
    return any(re.fullmatch(_CHECK_WORD, word) and word not in _LOOKALIKES for word in map(str.lower, words))
