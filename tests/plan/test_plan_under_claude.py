"""Plans under the real Claude Code, set up by ``init``."""

import json

import pytest

from tests.support import mcp
from tests.support.clients.gated import Gated, verdict
from tests.support.plans import plan, task

ALLOWED = ["--permission-mode", "default", "--allowedTools", "Bash,Edit,Write,Read,Agent,mcp__realitycheck"]


@pytest.fixture
def gated(claude, repo, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(claude.home / ".claude"))  # init registers the server there
    return Gated(claude, repo, None)


def call(name, /, **arguments):
    return {"name": name, "input": arguments}


def ours(name, **arguments):
    return call(f"mcp__realitycheck__{name}", **arguments)


EVIDENCE, UNTIL_CONNECTED = mcp.first_call("mcp__realitycheck__evidence")


def turns(opening, *calls):
    """A subagent's part of the script: each call in turn, then its report."""
    return [*({"first": opening, "tools": [one]} for one in calls), {"first": opening, "text": "Reported."}]


def delegate(role, *prompts):
    options = {"subagent_type": f"realitycheck-{role}", "run_in_background": False}
    return {"tools": [call("Agent", description=role, prompt=prompt, **options) for prompt in prompts]}


def test_three_tasks_from_proposal_to_a_clean_finish(gated, claude, repo):
    def ask(prompt, script, *args):
        judge = {"verdict": {**verdict(), "requirements": []}, "repeat": True}
        options = {"args": ["-p", prompt, *args, *ALLOWED], "env": mcp.PATIENT, "timeout": 600}
        result = claude.run(repo.path, [*script, judge, UNTIL_CONNECTED], **options)
        assert (result.returncode, result.unused_turns) == (0, []), result
        return result

    def write(name, text):
        return call("Write", file_path=str(repo.path / name), content=text)

    def move(id, action):
        return ours("task_update", id=id, action=action)

    def check(id):
        return claude.shell(f"grep -q good {id}.txt")

    def meet(me, other):
        """Neither worker gets past this unless the other is at work too."""
        wait = f'timeout 110 sh -c "until test -e ../{other}; do sleep 0.1; done"'
        return claude.shell(f"touch ../{me}; {wait} && echo met-$((1+1))")

    proposing = [
        EVIDENCE,
        {"tools": [ours("plan_propose", **plan(task("a"), task("b"), task("c", depends="ab")))]},
        gated.shell("realitycheck plan approve"),
        {"text": "Here is the plan."},
    ]
    result = ask("/realitycheck-run Write the files", proposing)
    assert "Run this goal as a task plan: Write the files" in result.told(0)
    assert "Only the user may run" in result.told(3)
    assert "Approved." in ask("/realitycheck approve", [], "--continue").stdout

    script = [
        EVIDENCE,
        delegate("worker", "JOB-A", "JOB-B"),
        delegate("verifier", "CHECK-1"),
        gated.shell("realitycheck task start c"),
        delegate("worker", "REDO-B"),
        delegate("verifier", "CHECK-2"),
        delegate("worker", "JOB-C"),
        gated.shell("echo more >> a.txt"),
        {"text": "Done."},
        delegate("verifier", "CHECK-3"),
        {"text": "Done."},
        *turns(
            "JOB-A",
            move("a", "start"),
            meet("a", "b"),
            write("x.py", "x"),
            write("a.txt", "good"),
            move("a", "done"),
        ),
        *turns("JOB-B", move("b", "start"), meet("b", "a"), write("b.txt", "bad"), move("b", "done")),
        *turns("CHECK-1", check("a"), check("b")),
        *turns("REDO-B", move("b", "start"), claude.shell("echo good > b.txt"), move("b", "done")),
        *turns("CHECK-2", check("b")),
        *turns("JOB-C", move("c", "start"), write("c.txt", "good"), move("c", "done")),
        *turns("CHECK-3", check("a"), check("c"), ours("plan_show")),
    ]
    result = ask("Go on", script, "--continue")

    def heard(opening):
        return "\n".join(result.told(n) for n, turn in enumerate(script) if turn.get("first") == opening)

    assert "met-2" in heard("JOB-A")
    assert "met-2" in heard("JOB-B")
    assert "No running task owns x.py" in heard("JOB-A")
    assert not (repo.path / "x.py").exists()
    assert "Task b is failed" in heard("CHECK-1")
    assert "depends on b, which is failed" in result.told(4)
    assert "Task a is STALE" in result.told(9)
    assert "3 of 3 tasks verified" in heard("CHECK-3")
    [verifier] = [request for request in result.requests if request["turn"] == len(script) - 1]
    assert {"Edit", "Write", "NotebookEdit", "Agent"}.isdisjoint(verifier["tools"])

    assert gated.outcomes == ["needs_user", "blocked", "complete"]
    tasks = json.loads(gated.cli("plan", "show", "--json"))["tasks"]
    assert {one["verification"]["by"].partition(":")[0] for one in tasks} == {"realitycheck-verifier"}
    assert repo.git("rev-list", "--count", "HEAD") == "1\n"

    gated.cli("export", "--out", capture := str(repo.path.parent / "capture.json"))
    [replayed] = json.loads(gated.cli("replay", "--check", "--json", capture))["sessions"]
    assert [stop["outcome"] for stop in replayed["stops"]] == gated.outcomes


def test_the_evidence_tool_follows_a_cleared_session(gated, claude, repo):
    script = [gated.shell("python -B -m unittest"), EVIDENCE, {"text": "It is red."}]
    script += [EVIDENCE, {"text": "None ran."}, UNTIL_CONNECTED]
    keys = [
        {"wait": "manual mode on", "sleep": 2},
        {"type": "Is it green?", "wait": "It is red."},
        {"wait": "· done "},
        {"type": "/clear", "sleep": 3},
        {"type": "Which checks ran?", "wait": "None ran."},
    ]
    result = claude.run(repo.path, script, keys=keys, args=ALLOWED, env=mcp.PATIENT, timeout=400)
    assert not result.timed_out, result.stdout
    assert "✗ python -B -m unittest" in result.told(2)
    assert "No check has run." in result.told(4)
