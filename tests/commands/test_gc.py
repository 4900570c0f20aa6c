"""Retention: idle sessions go, open ones never do, and one long session stays within bounds."""

import os
import random
import sqlite3
import time
from contextlib import closing

import pytest

from realitycheck.ledger.store import Ledger
from realitycheck.live import retention
from realitycheck.live.session import Session
from tests.support import faults
from tests.support.agent import Agent
from tests.support.repo import BROKEN_ADD, FIXED_ADD
from tests.support.watcher import Watcher

PLAN = 'goal = "Fix add"\n[[tasks]]\nid = "a"\ntitle = "Fix"\nowns = ["app.py"]\nverify = "pytest"\n'


def noise(seed, size=100_000):
    return " ".join(map(str, random.Random(seed).randbytes(size // 4)))


def finished(repo, name, text=FIXED_ADD):
    agent = Agent(repo.path, name)
    agent.prompt("Fix add.")
    agent.write("app.py", text)
    agent.stop("Done.")
    repo.git("checkout", "app.py")
    return agent


def age(agent, days):
    with closing(sqlite3.connect(faults.ledger_file(agent), isolation_level=None)) as connection:
        query = "UPDATE sessions SET updated = ? WHERE id = ?"
        connection.execute(query, (time.time() - days * 86_400, agent.session))


def left(agent):
    with closing(Ledger(str(faults.ledger_file(agent).parent))) as ledger:
        return sorted(row.id for row in ledger.sessions())


def test_an_idle_session_goes_with_its_space_and_its_words_but_not_what_another_holds(repo):
    old, recent = finished(repo, "old-session", noise(1, 800_000)), finished(repo, "recent")
    age(old, 31)
    age(recent, 29)
    before = faults.ledger_file(old).stat().st_size
    assert "Deleted 1 session idle for 30 days" in old.cli("gc").stdout
    assert left(old) == ["recent"]
    assert faults.ledger_file(old).stat().st_size < before / 2
    assert b"old-session" not in faults.ledger_file(old).read_bytes()
    assert faults.edits(recent) == {"app.py": (BROKEN_ADD, FIXED_ADD)}
    recent.cli("gc", "--days", "28")
    assert left(old) == []


def test_an_open_directive_keeps_a_session_until_it_is_dropped(agent):
    agent.prompt("Fix add.")
    age(agent, 400)
    for _ in range(2):
        assert "Kept 1 session" in agent.cli("gc").stdout
    assert agent.cli("drop", "1").returncode == 0
    agent.cli("gc", "--days", "0")
    assert left(agent) == []


def test_an_unfinished_plan_keeps_a_session_until_it_is_abandoned(repo):
    agent = finished(repo, "planner")
    assert agent.cli("plan", "propose", repo.write("plan.toml", PLAN)).returncode == 0
    assert "Kept 1 session" in agent.cli("gc", "--days", "0").stdout
    assert agent.cli("plan", "abandon").returncode == 0
    agent.cli("gc", "--days", "0")
    assert left(agent) == []


def test_a_session_that_wakes_during_the_sweep_stays(repo):
    agent = finished(repo, "woken")
    with closing(Ledger(str(faults.ledger_file(agent).parent))) as ledger:
        (row,) = ledger.sessions()
        agent.prompt("One more thing.")
        assert not ledger.forget(row)
    assert left(agent) == ["woken"]


def test_a_session_start_sweeps_and_shrinks_at_most_once_a_day(repo):
    first, second = finished(repo, "first", noise(1, 800_000)), finished(repo, "second")
    before = faults.ledger_file(first).stat().st_size
    age(first, 31)
    session = Session.open("new", str(repo.path), os.environ)
    with closing(session.ledger), pytest.MonkeyPatch.context() as patch:
        patch.setattr(retention, "AUTOMATIC_SECONDS", 600)
        retention.sweep_if_due(session)
    assert left(first) == ["second"]
    assert faults.ledger_file(first).stat().st_size < before / 2
    age(second, 31)
    assert Agent(repo.path, "new").hook("SessionStart", source="startup") == {}
    assert left(first) == ["new", "second"]


def test_the_hook_runs_the_sweep(repo):
    old = finished(repo, "old")
    age(old, 31)
    Agent(repo.path, "new").hook("SessionStart", source="startup")
    assert left(old) == ["new"]


def test_a_sweep_stops_at_its_deadline(repo):
    agent = finished(repo, "old")
    with closing(Ledger(str(faults.ledger_file(agent).parent))) as ledger:
        assert retention.sweep(ledger, 0, deadline=time.monotonic() - 1).deleted == 0


def test_a_long_session_sheds_old_versions_and_keeps_both_sides_of_its_work(repo, monkeypatch):
    repo.write("notes.txt", "the user's draft\n")
    watcher = Watcher(repo.path)
    for version in range(12):
        repo.write("app.py", noise(version))
        watcher.after()
    retention.trim(watcher.session, watcher.evidence)
    assert len(watcher.session.contents) == 14
    monkeypatch.setattr(retention, "SESSION_TEXT_BYTES", 200_000)
    retention.trim(watcher.session, watcher.evidence)
    assert sum(size for _, size in watcher.session.ledger.held_sizes("s")) <= 100_000
    repo.write("notes.txt", "edited\n")
    watcher.after()
    assert watcher.edits == {
        "app.py": (BROKEN_ADD, noise(11)),
        "notes.txt": ("the user's draft\n", "edited\n"),
    }


def test_with_nothing_recorded_nothing_is_created(agent):
    assert agent.cli("gc").stdout == "Nothing is recorded here.\n"
    assert not faults.ledger_file(agent).parent.exists()


@pytest.mark.parametrize("days", ["-1", "soon", "9" * 400])
def test_bad_days_are_refused(agent, days):
    done = agent.cli("gc", "--days", days)
    assert done.returncode == 2 and "--days" in done.stderr
