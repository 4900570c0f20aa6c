"""Plans through the real commands and hooks."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from realitycheck.ledger.store import Ledger
from realitycheck.plan.board import is_unfinished
from tests.support.agent import PROGRAM, met, unmet, verdict
from tests.support.plans import AGENT_SHELL, Planner, plan, task, told

FINISHED = verdict(met("Write the files"))


@pytest.fixture
def agent(repo):
    return Planner(repo.path)


def unfinished(agent):
    with closing(Ledger(str(agent.project / ".git" / "realitycheck"))) as ledger:
        return is_unfinished(ledger.events(agent.session, "plan"))


def test_only_the_user_approves_or_abandons(agent):
    agent.prompt("Write the files")
    agent.propose(task("a"))
    for verb in ("approve", "abandon"):
        assert "only the user" in agent.do("plan", verb, exit_code=1, **AGENT_SHELL)
        for command in (f"realitycheck plan {verb}", f"python -m realitycheck plan --session x {verb}"):
            assert "Only the user" in agent.denial("Bash", command=command)
        assert "Only the user" in agent.denial("Bash", command=f"claude -c -p '/realitycheck {verb}'")
    for command in ("realitycheck task block a the user must approve", "claude -p '/realitycheck plan'"):
        assert agent.denial("Bash", command=command) == ""
    assert "not approved" in agent.do("task", "start", "a", exit_code=1)
    agent.do("plan", "approve")
    assert agent.json("plan", "show")["approved"]


def test_a_changed_plan_needs_approval_again_and_keeps_what_did_not_change(agent):
    agent.begin(task("a"), task("b")).finish("a")
    agent.do("task", "start", "b")
    agent.propose(task("a"), task("b"))
    assert agent.json("plan", "show")["approved"]

    agent.propose(task("a"), task("b", ".", verify="true"))
    assert not agent.json("plan", "show")["approved"]
    assert agent.states == {"a": "verified", "b": "pending"}
    assert "not approved" in agent.denial("Write", file_path="app.py")
    assert "not approved" in agent.do("task", "start", "b", exit_code=1)


def test_next_and_start_respect_dependencies_and_shared_files(agent):
    agent.begin(task("a", "a.txt", "src"), task("b"), task("c", "src/c.py"), task("d", depends="b"))
    assert [t["id"] for t in agent.json("task", "next")] == ["a", "b"]
    agent.do("task", "start", "a")
    assert "both own src/c.py" in agent.do("task", "start", "c", exit_code=1)
    assert "not running" in agent.do("task", "done", "b", exit_code=1)
    agent.work("b")
    assert "depends on b, which is done" in agent.do("task", "start", "d", exit_code=1)
    agent.run("grep -q good b.txt")
    assert [t["id"] for t in agent.json("task", "next")] == ["d"]
    (agent.project / "b.txt").write_text("edited by the user")
    assert "which is STALE" in agent.do("task", "start", "d", exit_code=1)


def test_of_several_starts_at_once_one_wins(agent):
    agent.begin(*(task(id, "src") for id in "abcdef"))
    with ThreadPoolExecutor(6) as pool:
        codes = list(pool.map(lambda id: agent.cli("task", "start", id).returncode, "abcdef"))
    assert sorted(codes) == [0, 1, 1, 1, 1, 1]
    assert list(agent.states.values()).count("running") == 1


def test_verification_is_observed_with_who_ran_it(agent):
    agent.begin(task("a")).work("a", "bad")
    assert "observed and never reported" in agent.do("task", "verify", "a", "--exit-code", 0, exit_code=1)
    assert "result was hidden" in told(agent.run("grep -q good a.txt | tail"))
    agent.run("grep -q good a.txt")
    assert (agent.states, unfinished(agent)) == ({"a": "failed"}, True)

    agent.work("a")
    assert "is verified" in told(agent.run("grep -q good a.txt", agent_id="7", agent_type="checker"))
    assert not unfinished(agent)
    seen = agent.json("plan", "show")["tasks"][0]["verification"]
    assert (seen["by"], seen["reported"]) == ("checker:7", False)
    agent.write("a.txt", "good, and more")
    assert unfinished(agent)
    assert "STALE" in agent.do("plan", "show")


@pytest.mark.parametrize("in_git", [True, False])
def test_an_agent_without_hooks_reports_and_is_labelled(repo, tmp_path, in_git):
    folder = repo.path if in_git else tmp_path / "plain"
    folder.mkdir(exist_ok=True)
    cli, secret = Planner(folder).cli, "ghp_" + "aB3d" * 9
    cli("plan", "propose", "-", stdin=json.dumps(plan(task("a"))))
    cli("plan", "approve")
    cli("task", "start", "a")
    for name in ("a.txt", "stray.txt"):
        (folder / name).write_text("good")
    assert "stray.txt" in cli("task", "done", "a").stdout
    cli("task", "verify", "a", "--exit-code", 0, "--agent", "aider", "--output", "line\n" * 4000 + secret)

    assert "verified (reported by aider, not observed)" in cli("plan").stdout
    output = json.loads(cli("plan", "show", "--json").stdout)["tasks"][0]["verification"]["output"]
    assert secret not in output
    assert len(output) < 2100
    (folder / "a.txt").write_text("other")
    assert "STALE" in cli("plan").stdout


def test_an_edit_outside_the_running_tasks_is_denied_until_widened(agent, tmp_path):
    agent.begin(task("a", "src"), task("b"))
    assert agent.denial("Write", file_path="app.py") == ""
    agent.do("task", "start", "a")
    assert agent.denial("Write", file_path="src/new/x.py") == ""
    assert agent.denial("Write", file_path=str(tmp_path / "scratch")) == ""
    assert Planner(agent.project).denial("Write", file_path="app.py") == ""
    for path in ("app.py", "src2/x.py", "src/../app.py", "b.txt"):
        assert "realitycheck task widen a " in agent.denial("Edit", file_path=path)

    agent.do("task", "start", "b")
    for path, cause in (("b.txt", "running task b owns"), (".", "whole project"), ("../x", "outside")):
        assert cause in agent.do("task", "widen", "a", path, exit_code=1)
    assert "over the limit" in agent.do("task", "widen", "a", "x/" * 1500, exit_code=1)
    agent.do("task", "widen", "a", "\x1b[31mapp.py\x1b[0m\n")
    assert agent.denial("Edit", file_path="app.py") == ""
    agent.slash("/realitycheck pause")
    assert agent.denial("Edit", file_path="test_app.py") == ""


def test_the_verifier_may_not_edit_through_the_shell(agent):
    agent.begin(task("a", verify="ruff format a.txt && grep -q good a.txt")).work("a")
    verifier = {"agent_id": "1", "agent_type": "realitycheck:realitycheck-verifier"}
    assert "changes no files" in agent.denial("Bash", command="echo good > a.txt", **verifier)
    assert agent.denial("Bash", command="git diff; ruff format a.txt && grep -q good a.txt", **verifier) == ""


def test_a_stray_shell_change_is_reported_to_agent_judge_and_user(agent):
    judge = agent.judged_by(FINISHED)
    agent.begin(task("a")).do("task", "start", "a")
    assert told(agent.run("echo good > a.txt")) == ""
    assert "changed stray.py, undone.py" in told(agent.run("echo 1 > stray.py; echo 1 > undone.py"))
    assert told(agent.run("rm undone.py")) == ""
    agent.do("task", "widen", "a", "extra.py")
    agent.do("task", "done", "a")
    agent.run("grep -q good a.txt")

    assert agent.stop("Done.")["systemMessage"].splitlines() == [
        "realitycheck: complete.",
        "- Changed outside the running tasks' files: stray.py",
        "- Task a was widened to extra.py",
    ]
    assert "Changed outside the running tasks' files:\n- stray.py" in judge.briefs[0]


def test_open_tasks_block_within_the_limits_and_only_their_own_session(agent):
    agent.begin(task("a"), task("b")).finish("a")
    agent.write("a.txt", "good again")
    other = Planner(agent.project)
    other.prompt("Tidy up")
    assert "decision" not in other.stop("Done.")

    reason = agent.stop("Done.")["reason"]
    assert "Task a is STALE" in reason
    assert "Task b is pending" in reason
    assert agent.rules == ["open_task", "open_task"]
    agent.stop("Done.")
    agent.stop("Done.")
    assert agent.outcome == "released"

    agent.slash("/realitycheck abandon")
    agent.prompt("Tidy up")
    assert "decision" not in agent.stop("Done.")
    assert not unfinished(agent)


def test_a_question_may_be_answered_while_tasks_are_open(agent):
    judge = agent.judged_by(FINISHED)
    agent.begin(task("a"), task("b"))
    agent.prompt("Why is b separate from a?")
    assert agent.stop("They own different files.") == {}
    assert (agent.outcome, judge.briefs) == ("idle", [])

    agent.prompt("Is the plan finished?")
    assert "realitycheck task start a" in agent.stop("Yes, it is all done.")["reason"]
    agent.prompt("What comes first?")
    agent.do("task", "start", "a")
    assert "Task a is running" in agent.stop("Task a does.")["reason"]
    agent.prompt("Go on")
    assert "Task b is pending" in agent.stop("They own different files.")["reason"]


def test_a_file_above_the_plans_folder_is_not_offered_for_widening(repo):
    repo.write("api/x.py", "")
    agent = Planner(repo.path / "api").begin(task("a"))
    agent.do("task", "start", "a")
    denial = agent.denial("Edit", file_path=str(repo.path / "app.py"))
    assert "outside the plan's folder" in denial
    assert "task widen" not in denial


def test_a_stop_that_waits_for_approval_is_not_held(agent):
    judge = agent.judged_by(verdict(unmet("Write the files")))
    agent.prompt("Write the files")
    agent.write("plan.json", json.dumps(plan(task("a"))))
    agent.do("plan", "propose", "plan.json")
    assert "/realitycheck approve" in agent.stop("The plan is ready.")["systemMessage"]
    agent.prompt("Yes, do it")
    agent.stop("Please type /realitycheck approve first.")
    assert (agent.outcome, judge.briefs) == ("needs_user", [])


def test_proposing_a_plan_does_not_excuse_a_false_claim(agent):
    agent.prompt("Fix add()")
    agent.write("app.py", "broken")
    agent.ran("pytest", "=== 1 failed in 0.1s ===", 1)
    agent.propose(task("a"))
    agent.stop("Fixed. All tests pass.")
    assert "failing_check" in agent.rules


def test_a_blocked_task_and_its_dependents_are_handed_back(agent):
    agent.judged_by(FINISHED)
    agent.begin(task("a"), task("b", depends="a"))
    assert "give the reason" in agent.do("task", "block", "a", " ", exit_code=1)
    agent.do("task", "block", "a", "no credentials")
    assert "Task a is blocked: no credentials" in agent.stop("Done.")["systemMessage"]
    assert agent.outcome == "handed_back"


def test_waiting_for_a_worker_or_an_honest_handoff_is_not_held(agent):
    agent.judged_by(verdict(stop="handoff", summary="The disk is full."))
    agent.begin(task("a"))
    agent.stop("The worker has begun.", background_tasks=[{"type": "subagent", "description": "task a"}])
    assert agent.outcome == "waiting"
    assert "unverified or stale: a" in agent.stop("I could not finish: the disk is full.")["systemMessage"]
    assert agent.outcome == "handed_back"


def test_a_new_session_takes_the_plan_over_with_its_evidence(agent):
    agent.begin(task("a"), task("b"), task("c")).finish("a")
    agent.finish("b")
    (agent.project / "b.txt").write_text("edited between the sessions")
    heir = Planner(agent.project)
    heir.hook("SessionStart", source="startup")
    assert "Only the user may move it" in heir.do("plan", "adopt", exit_code=1, **AGENT_SHELL)

    heir.prompt("Go on with the plan")
    assert agent.session in heir.do("plan", "show")
    heir.do("plan", "adopt", **AGENT_SHELL)
    assert heir.states == {"a": "verified", "b": "STALE", "c": "pending"}
    assert (unfinished(agent), unfinished(heir)) == (False, True)
    assert "decision" not in agent.stop("Done.")
    heir.write("a.txt", "changed")
    heir.write("b.txt", "good")
    heir.run("grep -q good b.txt")
    assert heir.states == {"a": "STALE", "b": "verified", "c": "pending"}


def test_session_start_restores_both_ledgers(repo):
    agent = Planner(repo.path, CLAUDE_PID="41").begin(task("a"))
    agent.slash("/assume add The API is v2")
    context = told(agent.hook("SessionStart", source="compact"))
    assert "Task a is pending" in context
    assert "#1 UNVERIFIED: The API is v2" in context
    assert "plan adopt" in told(Planner(repo.path, CLAUDE_PID="41").hook("SessionStart", source="clear"))


@pytest.mark.parametrize(
    ("event", "absent"),
    [
        ("PreToolUse", ["realitycheck.plan"]),
        ("PostToolUse", ["realitycheck.plan"]),
        ("Stop", ["plan.tasks", ".book"]),
    ],
)
def test_a_session_without_a_plan_loads_none_of_this(agent, event, absent):
    agent.prompt("Fix add()")
    payload = {"session_id": agent.session, "cwd": str(agent.project), "hook_event_name": event}
    payload.update(tool_name="Write", tool_input={"file_path": "x"}, last_assistant_message="Done.")
    command = [PROGRAM[0], "-X", "importtime", *PROGRAM[1:], "hook"]
    imports = subprocess.run(command, input=json.dumps(payload), capture_output=True, text=True).stderr
    assert "realitycheck.live.hook" in imports
    assert not [name for name in absent if name in imports]
