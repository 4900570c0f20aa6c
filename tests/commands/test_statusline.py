import json

import pytest

from tests.support.agent import Agent
from tests.support.rules import REQUEST


def line(agent):
    done = agent.cli("statusline", stdin=json.dumps({"session_id": agent.session, "cwd": str(agent.cwd)}))
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_it_follows_the_session(agent):
    agent.prompt(REQUEST)
    assert line(agent) == ""
    agent.ran("pnpm run typecheck")
    assert line(agent) == "✓ pnpm run typecheck\n"
    agent.write("a.ts", "export {}\n")
    agent.write("b.ts", "export {}\n")
    assert line(agent) == "✓ pnpm run typecheck · 2 files unchecked\n"
    agent.ran("pnpm test", "Tests  1 failed (1)", 1)
    assert line(agent) == "✗ pnpm test\n"


def test_each_session_has_its_own(agent, repo):
    other = Agent(repo.path)
    for one, code in ((agent, 0), (other, 1)):
        one.prompt(REQUEST)
        one.ran("pytest", exit_code=code)
    assert (line(agent), line(other)) == ("✓ pytest\n", "✗ pytest\n")


@pytest.mark.parametrize("stdin", ["", "not json", "[]", '{"session_id": "nobody"}'])
def test_it_is_silent_with_nothing_to_show(agent, stdin):
    done = agent.cli("statusline", stdin=stdin)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
