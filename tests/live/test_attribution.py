"""Whose change it is, when one of our own commands sees it before the hook does."""

import time

import pytest

from tests.support import faults
from tests.support.plans import AGENT_SHELL, Planner, task
from tests.support.repo import FIXED_ADD
from tests.support.rules import REQUEST


@pytest.fixture
def planner(repo):
    return Planner(repo.path)


def reported(agent, command, began, is_timed):
    """A timed call's start comes out late, as it does when the hook is slow to start."""
    fields = {"duration_ms": max(0, time.time() - began - 0.2) * 1000} if is_timed else {}
    return agent.ran(command, **fields)


@pytest.mark.parametrize("is_timed", [True, False])
@pytest.mark.parametrize("verb", ["evidence", "status", "plan propose", "assume add x"])
def test_an_edit_before_our_command_in_one_call_is_the_agents(planner, repo, verb, is_timed):
    planner.prompt(REQUEST)
    began = time.time()
    repo.write("app.py", FIXED_ADD)
    (repo.path / "test_app.py").unlink()
    planner.propose(task("a")) if verb == "plan propose" else planner.do(*verb.split())
    reported(planner, f"./mend.sh; realitycheck {verb}", began, is_timed)
    assert list(faults.edits(planner)) == ["app.py", "test_app.py"]


@pytest.mark.parametrize("is_timed", [True, False])
def test_a_change_in_the_same_call_as_task_done_is_a_stray(planner, repo, is_timed):
    planner.begin(task("a")).do("task", "start", "a")
    began = time.time()
    repo.write("app.py", FIXED_ADD)
    planner.do("task", "done", "a")
    reported(planner, "sed -i s/-/+/ app.py; realitycheck task done a", began, is_timed)
    assert planner.json("plan", "show")["strays"] == ["app.py"]


@pytest.mark.parametrize(
    ("command", "is_timed"),
    [("realitycheck evidence", True), ("realitycheck evidence", False), ("make", False)],
)
def test_the_users_edit_stays_the_users(planner, repo, command, is_timed):
    planner.prompt(REQUEST)
    repo.write("app.py", FIXED_ADD)
    planner.do("evidence")
    reported(planner, command, time.time(), is_timed)
    assert faults.edits(planner) == {}


def test_an_edit_from_before_the_prompt_stays_the_users(planner, repo):
    planner.prompt("Hello")
    repo.write("app.py", FIXED_ADD)
    planner.do("evidence")
    planner.prompt(REQUEST)
    planner.ran("make; realitycheck status")
    assert faults.edits(planner) == {}


def test_evidence_counts_the_edits_of_the_call_that_asks(planner, repo):
    planner.prompt(REQUEST)
    repo.write("app.py", FIXED_ADD)
    assert '"implemented locally"' in planner.do("evidence", **AGENT_SHELL)
    assert '"no changes"' in planner.do("evidence")
