"""The MCP tools. None of them does what only the user may do."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from realitycheck import __version__
from realitycheck.commands import evidence as evidence_command
from realitycheck.errors import Problem
from realitycheck.hosts import mcp_caller
from realitycheck.live import caller
from realitycheck.live.session import Session
from realitycheck.text import plain

server = MCPServer(
    "realitycheck",
    version=__version__,
    instructions='Read the evidence tool before you say that work is "tested" or that checks pass.',
    log_level="WARNING",
)
_reads = server.tool(structured_output=False, annotations=ToolAnnotations(read_only_hint=True))


@contextmanager
def _session(context: Context) -> Iterator[Session]:
    cwd = mcp_caller.project(os.environ) or os.getcwd()
    call_id = mcp_caller.call_id(context.request_context.meta)
    try:
        with caller.saving():
            found = caller.mcp_session(call_id, str(os.getppid()), cwd, os.environ)
            session = found or caller.begin("", cwd, os.environ)
            with closing(session.ledger):
                yield session
    except (Problem, OSError) as problem:
        raise ToolError(plain(str(problem))) from None


@_reads
def evidence(context: Context) -> str:
    """The checks that really ran in this session, the files edited since, and the strongest word that is
    true of the work. Read it before you say "tested" or that checks pass."""
    with _session(context) as session:
        if not session.row.host:
            return "No hooks record this session, so there is no evidence. realitycheck init adds them."
        return evidence_command.render(evidence_command.report(session))
