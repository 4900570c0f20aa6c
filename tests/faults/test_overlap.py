"""Hooks that overlap or are killed lose nothing that was acknowledged."""

import os
import random
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from realitycheck.ledger import database, repair
from realitycheck.live.session import Session
from realitycheck.workspace import scan
from tests.support import faults
from tests.support.agent import Agent
from tests.support.repo import BROKEN_ADD, FIXED_ADD


def at_once(agent, payloads):
    hooks = [faults.start_hook(agent) for _ in payloads]
    for hook, data in zip(hooks, payloads, strict=True):
        hook.stdin.write(data)
        hook.stdin.flush()
    for hook in hooks:
        hook.stdin.close()
        hook.stdin = None
    results = [(*hook.communicate(), hook.returncode) for hook in hooks]
    assert {result[1:] for result in results} == {(b"", 0)}
    return [output for output, _, _ in results]


def write_call(agent, name):
    (agent.project / name).write_bytes(f"# {name}\n".encode())
    arguments = {"file_path": str(agent.project / name)}
    call = {"tool_name": "Write", "tool_input": arguments, "tool_use_id": name, "duration_ms": 60_000}
    return faults.payload(agent, "PostToolUse", **call)


def test_forty_hooks_at_once_are_all_recorded_and_each_edit_is_the_agents(agent):
    agent.prompt("Write the files.")
    before, names = faults.users_git_files(agent.project), [f"f{n}.py" for n in range(40)]
    assert set(at_once(agent, [write_call(agent, name) for name in names])) == {b""}
    assert sorted(event["call_id"] for event in faults.recorded(agent, "edit")) == sorted(names)
    assert faults.edits(agent) == {name: (None, f"# {name}\n") for name in names}
    assert faults.users_git_files(agent.project) == before


def test_forty_sessions_create_one_ledger_at_once(repo):
    agents = [Agent(repo.path) for _ in range(40)]
    prompts = [faults.payload(agent, "UserPromptSubmit", prompt="Go.") for agent in agents]
    assert set(at_once(agents[0], prompts)) == {b""}
    assert [len(faults.recorded(agent)) for agent in agents] == [1] * 40


def test_overlapping_hooks_set_a_corrupt_ledger_aside_once(agent):
    agent.prompt("Write the files.")
    faults.ledger_file(agent).write_bytes(b"not a database" * 100)
    replies = at_once(agent, [write_call(agent, f"f{n}.py") for n in range(10)])
    assert any(b"corrupt" in reply for reply in replies)
    assert len(repair.kept_copies(str(faults.ledger_file(agent).parent))) == 1
    assert len(faults.recorded(agent, "edit")) == 10


def test_a_call_delivered_twice_does_not_swallow_a_change(repo, monkeypatch):
    first, second = (Session.open("s", str(repo.path), os.environ) for _ in range(2))
    first.record({"kind": "prompt", "origin": "typed", "text": "Go."})
    call, real_scan = {"kind": "edit", "paths": [], "call_id": "same"}, scan.scan

    def scan_after_the_twin(*arguments):
        first.append(dict(call))
        repo.write("app.py", FIXED_ADD)
        return real_scan(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(scan, "scan", scan_after_the_twin)
        second.record(dict(call))
    first.look()
    assert [list(event.get("changes", [])) for event in first.events()] == [[], [], ["app.py"]]


def test_kill_at_random_moments_loses_nothing_that_was_acknowledged(agent, repo, tmp_path):
    agent.prompt("Write the files.")
    before, chance, acknowledged = faults.users_git_files(repo.path), random.Random(1), set()

    def attempt(number, seconds):
        for other in range(100):  # makes the snapshot a good part of the hook's life
            repo.write(f"bulk/{other}.py", f"x = {number}, {other}\n" * 200)
        (tmp_path / "payload").write_bytes(write_call(agent, f"f{number}.py"))
        with open(tmp_path / "payload", "rb") as stdin:
            began, hook = time.monotonic(), faults.start_hook(agent, stdin)
        try:
            hook.wait(seconds)
        except subprocess.TimeoutExpired:
            hook.kill()
        if (*hook.communicate(), hook.returncode) == (b"", b"", 0):
            acknowledged.add(f"f{number}.py")
        return time.monotonic() - began

    life = attempt(0, None)
    for number in range(1, 25):
        attempt(number, chance.uniform(0.1, 1.2) * life)
    attempt(25, None)

    assert 2 <= len(acknowledged) < 26
    assert acknowledged <= {event["call_id"] for event in faults.recorded(agent, "edit")}
    assert repair.damage(str(faults.ledger_file(agent).parent)) == ""
    latest = {}
    for event in faults.recorded(agent):
        for path, change in event.get("changes", {}).items():
            assert change["old"] == latest.get(path)
            latest[path] = change["new"]
    assert len(latest) == 126
    assert faults.users_git_files(repo.path) == before
    faults.assert_gate_works(agent)


@pytest.mark.parametrize("step", ["save_tree", "keep", "append"])
def test_death_at_each_step_of_saving_a_snapshot_leaves_the_change_to_be_found(agent, repo, step):
    agent.prompt("Fix add.")
    repo.write("app.py", FIXED_ADD)
    dying = (
        "import os; from realitycheck.ledger.store import Ledger; "
        "from realitycheck.live.session import Session; "
        f"real = Ledger.{step}; Ledger.{step} = lambda *a: (real(*a), os._exit(9)); "
        f"Session.open({agent.session!r}, '.', os.environ).record({{'kind': 'edit', 'paths': []}})"
    )
    assert subprocess.run([faults.PROGRAM[0], "-c", dying], cwd=repo.path).returncode == 9
    agent.write("app.py", FIXED_ADD)
    assert faults.edits(agent) == {"app.py": (BROKEN_ADD, FIXED_ADD)}


def test_a_ledger_that_stays_locked_says_so(agent, monkeypatch):
    agent.prompt("Go.")
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.05)
    session = Session.open(agent.session, str(agent.project), os.environ)
    with closing(sqlite3.connect(faults.ledger_file(agent), isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(sqlite3.OperationalError) as caught:
            session.append({"kind": "interrupt"})
    assert "another process has held the ledger" in database.explain(caught.value)
