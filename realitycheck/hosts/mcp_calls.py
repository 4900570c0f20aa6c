"""Calls to MCP tools, which mean the same on every host."""

from __future__ import annotations

import re

from realitycheck.hosts.claude.tools import WRITING_MCP_TOOLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from realitycheck.ledger.events import Event


def mcp_event(name: str, finished: bool) -> Event | None:
    """``name`` is mcp__SERVER__TOOL. A look before one of our own tools names the session for our server."""
    if "realitycheck" in name:
        return None if finished else {"kind": "look"}
    if finished and re.fullmatch(WRITING_MCP_TOOLS, name[:200]):
        return {"kind": "edit", "paths": []}
    return None
