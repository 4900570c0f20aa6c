"""The server as a real process, spoken to by the SDK's client."""

import os

import anyio
from mcp import Client, StdioServerParameters

from tests.support.agent import PROGRAM
from tests.support.plans import Planner, task


def serve(folder, talk, **env):
    async def main():
        server = StdioServerParameters(
            command=PROGRAM[0], args=[*PROGRAM[1:], "mcp"], cwd=folder, env={**os.environ, **env}
        )
        async with Client(server) as client:

            async def call(name, call_id="", fails=False, **arguments):
                result = await client.call_tool(name, arguments, meta={"claudecode/toolUseId": call_id})
                assert result.is_error == fails, result
                return result.content[0].text

            await talk(client, call)

    anyio.run(main)


def test_each_call_finds_its_own_session(repo):
    def session_that_ran(command, **env):
        agent = Planner(repo.path, **env)
        agent.prompt("Check it")
        agent.ran(command)
        return agent

    async def talk(client, call):
        assert "mypy" in await call("evidence")
        session_that_ran("pytest", CLAUDE_PID=str(os.getpid()))
        session_that_ran("eslint .")
        assert "pytest" in await call("evidence")
        cleared.tool("mcp__realitycheck__evidence", {}, "PreToolUse", tool_use_id="call-1")
        assert "ruff" in await call("evidence", "call-1")

    cleared = session_that_ran("ruff check .")
    session_that_ran("mypy .")
    serve(repo.path, talk, CLAUDE_CODE_SESSION_ID=cleared.session)


def test_a_host_without_hooks_runs_a_plan_and_keeps_assumptions(repo):
    async def talk(client, call):
        names = " ".join(tool.name for tool in (await client.list_tools()).tools)
        assert not [verb for verb in ("approve", "abandon", "reset", "pause", "drop") if verb in names]
        assert "No hooks" in await call("evidence")
        assert "cycle" in await call("plan_propose", fails=True, goal="g", tasks=[task("a", depends="a")])
        await call("plan_propose", goal="g", tasks=[task("a")])
        assert "not approved" in await call("task_update", fails=True, id="a", action="start")
        Planner(repo.path).cli("plan", "approve")
        assert "a.txt" in await call("task_next")
        await call("task_update", id="a", action="start")
        assert "app.py" in await call("task_widen", id="a", paths=["app.py"])
        await call("task_update", id="a", action="done")
        await call("task_verify", id="a", exit_code=1, output="no match")
        assert "failed (reported by the agent" in await call("plan_show")
        assert "unfinished plan already" in await call("plan_adopt", fails=True)

        await call("assume_add", claim="a | b is a union", reference="app.py")
        assert "needs evidence" in await call("assume_update", fails=True, id=1, action="confirm")
        await call("assume_update", id=1, action="confirm", evidence="line 2")
        assert "CONFIRMED (by the agent): a | b is a union | app.py" in await call("assume_list")
        assert "confirmed by the agent: line 2" in await call("assume_list", id=1)

    serve(repo.path, talk)


def test_a_numbered_task_starts_once_and_a_damaged_ledger_is_explained(repo):
    async def talk(client, call):
        await call("plan_propose", goal="g", tasks=[task(number, "src") for number in (1, 2, 3)])
        Planner(repo.path).cli("plan", "approve")
        async with anyio.create_task_group() as group:
            for number in (1, 2, 3):
                group.start_soon(client.call_tool, "task_update", {"id": number, "action": "start"})
        assert (await call("plan_show")).count("running") == 1

        for file in (repo.path / ".git" / "realitycheck").glob("ledger.db*"):
            file.write_bytes(b"junk" * 3000)
        assert "realitycheck doctor" in await call("plan_show", fails=True)

    serve(repo.path, talk)
