"""The MCP tools. None of them does what only the user may do."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, Literal

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from realitycheck import __version__
from realitycheck.assumptions import wording as assumption_wording
from realitycheck.commands import assume, plan, task
from realitycheck.commands import evidence as evidence_command
from realitycheck.errors import Problem
from realitycheck.hosts import mcp_caller
from realitycheck.ledger.database import explain
from realitycheck.live import assumptions, caller, plans
from realitycheck.live.session import Session
from realitycheck.plan import wording as plan_wording
from realitycheck.text import plain

server = MCPServer(
    "realitycheck",
    version=__version__,
    instructions='Read the evidence tool before you say that work is "tested" or that checks pass.',
    log_level="WARNING",
)
_reads = server.tool(structured_output=False, annotations=ToolAnnotations(read_only_hint=True))
_writes = server.tool(
    structured_output=False, annotations=ToolAnnotations(destructive_hint=False, open_world_hint=False)
)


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
    except Problem as problem:
        raise ToolError(plain(str(problem))) from None
    except sqlite3.Error as error:
        raise ToolError(plain(explain(error))) from None


@_reads
def evidence(context: Context) -> str:
    """The checks that really ran in this session, the files edited since, and the strongest word that is
    true of the work. Read it before you say "tested" or that checks pass."""
    with _session(context) as session:
        if not session.row.host:
            return "No hooks record this session, so there is no evidence. realitycheck init adds them."
        return evidence_command.render(evidence_command.report(session))


@_writes
def plan_propose(context: Context, goal: str, tasks: list[dict[str, Any]]) -> str:
    """Put a task plan before the user, then stop: only they can approve it. A changed plan needs approval
    again. Each task is {"id", "title", "owns": [files or directories], "depends": [ids], "verify": a shell
    command that fails until the task is right}. Paths and commands start at the project's root."""
    with _session(context) as session:
        return plan_wording.render(plans.propose(session, {"goal": goal, "tasks": tasks}))


@_reads
def plan_show(context: Context) -> str:
    """The plan: whether it is approved, and each task's files, state and evidence."""
    with _session(context) as session:
        return plan.show(session)


@_writes
def plan_adopt(context: Context) -> str:
    """Take over the plan that an earlier session left unfinished, if the user wants it continued."""
    with _session(context) as session:
        return plan.adopt(session, None, by_user=False)


@_reads
def task_next(context: Context) -> str:
    """The tasks that can start now in parallel, and those that wait to be verified."""
    with _session(context) as session:
        return plan_wording.render_next(plans.required(session))


@_writes
def task_update(
    context: Context, id: str | int, action: Literal["start", "done", "fail", "block"], reason: str = ""
) -> str:
    """Move a task. start claims its files. done hands it to verification, which is a run of its verify
    command. fail (the work is wrong) and block (an obstacle is in the way) need a reason."""
    with _session(context) as session:
        return task.move(session, str(id), action, reason)


@_writes
def task_widen(context: Context, id: str | int, paths: list[str]) -> str:
    """Give a running task more files or directories. The user is told."""
    with _session(context) as session:
        return task.widen(session, str(id), paths)


@_writes
def task_verify(
    context: Context, id: str | int, exit_code: int, output: str, agent: str = "the agent"
) -> str:
    """Report the result of a done task's verify command. Only for a host without realitycheck's hooks:
    with them, running the command is enough. The result is labelled as reported."""
    with _session(context) as session:
        return task.verify(session, str(id), exit_code, output, agent)


@_writes
def assume_add(context: Context, claim: str, reference: str = "") -> str:
    """Record something that your work relies on and that you have not checked. If the reference is a file,
    evidence about the claim goes stale when that file changes."""
    with _session(context) as session:
        return f"Added {assumption_wording.line(assumptions.add(session, claim, reference, 'agent'))}"


@_writes
def assume_update(
    context: Context, id: int, action: Literal["confirm", "refute", "reopen"], evidence: str = ""
) -> str:
    """Confirm or refute an assumption with the evidence that you saw, or reopen it."""
    with _session(context) as session:
        return assume.act(session, action, str(id) if action == "reopen" else f"{id} | {evidence}", "agent")


@_reads
def assume_list(context: Context, id: int | None = None) -> str:
    """Every assumption with its status or, given an id, one in full with its history."""
    with _session(context) as session:
        return assume.act(session, "list" if id is None else "show", "" if id is None else str(id), "agent")
