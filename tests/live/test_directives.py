"""The user's words: how they arrive, and how long the agent answers for them."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from tests.support.agent import Agent, met, unmet, verdict
from tests.support.repo import FIXED_ADD


def states(agent):
    return [(directive["text"], directive["state"]) for directive in agent.json("status")["directives"]]


def test_words_are_kept_verbatim_whatever_the_locale(agent):
    agent.env.update(PYTHONIOENCODING="cp932", LC_ALL="C", PYTHONUTF8="0")
    text = "  足し算を直して。\n\n`add()`  – please  "
    payload = {"session_id": agent.session, "cwd": str(agent.cwd), "hook_event_name": "UserPromptSubmit"}
    assert (
        agent.cli("hook", stdin=json.dumps({**payload, "prompt": text}, ensure_ascii=False)).returncode == 0
    )
    assert states(agent) == [(text, "open")]


def test_later_words_answers_and_plans_reach_the_judge_in_order(agent):
    judge = agent.judged_by(verdict())
    agent.prompt("Do A and B.")
    agent.prompt("Forget B.", mid_turn=True)
    agent.tool("AskUserQuestion", {}, tool_response={"answers": {"Which database?": "SQLite"}})
    agent.tool("ExitPlanMode", {}, tool_response={"plan": "1. Write A"})
    agent.stop("Done.")
    places = [
        judge.briefs[0].index(words) for words in ("Do A and B.", "Forget B.", "A: SQLite", "1. Write A")
    ]
    assert places == sorted(places)
    assert judge.briefs[0].count('state="open"') == 4


def test_an_interrupt_parks_and_go_on_takes_the_work_up(agent):
    judge = agent.judged_by(verdict(unmet("add sub()")), verdict(met("add sub()")))
    agent.prompt("Fix add() and add sub().")
    agent.write("app.py", FIXED_ADD)
    agent.prompt("go on")
    assert [state for _, state in states(agent)] == ["parked", "open"]
    assert agent.stop("Done.")["decision"] == "block"
    assert "+    return a + b" in judge.briefs[0]
    agent.stop("Done now.")
    assert [state for _, state in states(agent)] == ["closed", "closed"]


def test_a_standing_prohibition_outlives_its_turn_and_old_work_does_not(agent):
    judge = agent.judged_by(*[verdict()] * 10, verdict(unmet("Don't touch legacy.py")))
    agent.prompt("Fix add(). Don't touch legacy.py.")
    agent.write("app.py", FIXED_ADD)
    for number in range(10):
        agent.stop("Done.")
        agent.prompt(f"Write helper {number}.")
    agent.write("legacy.py", "x = 1\n")
    assert agent.stop("Done.")["decision"] == "block"
    assert "Don't touch legacy.py." in judge.briefs[-1]
    assert "return a + b" not in judge.briefs[-1]


def test_a_question_in_passing_leaves_the_request_open(agent):
    agent.judged_by(verdict(stop="question"))
    agent.prompt("Migrate the table.")
    agent.stop("Drop the old one, or keep it?")
    agent.prompt("What is in it?")
    agent.stop("Old orders.")
    assert states(agent) == [("Migrate the table.", "open"), ("What is in it?", "closed")]


def test_words_that_no_hook_delivered_are_read_from_a_lagging_transcript(agent, tmp_path):
    def record(number, text, **fields):
        message = {"role": "user", "content": text}
        now = datetime.now(UTC).isoformat()
        return {"type": "user", "uuid": f"u{number}", "timestamp": now, "message": message, **fields}

    judge = agent.judged_by(verdict(unmet("update the README")))
    agent.transcript = tmp_path / "transcript.jsonl"
    agent.prompt("Fix add().")
    records = [
        record(0, "A request from last year.", timestamp="2020-01-01T00:00:00Z"),
        record(1, "Fix add()."),
        record(2, "Also update the README."),
        record(3, "Stop hook feedback:\nSomething is missing.", isMeta=True),
    ]
    agent.transcript.write_text("".join(json.dumps(line) + "\n" for line in records) + '{"type": "assis')
    assert "attempt 1" in agent.stop("The very last words.")["reason"]
    assert "attempt 2" in agent.stop("The very last words.")["reason"]
    assert [text for text, _ in states(agent)] == ["Fix add().", "Also update the README."]
    assert "The very last words." in judge.briefs[0]


def test_a_plugins_command_is_one_directive_under_either_name(agent, tmp_path):
    name = "realitycheck:realitycheck-run"
    tags = f"<command-message>{name}</command-message><command-name>/{name}</command-name>"
    record = {"type": "user", "message": {"content": f"{tags}<command-args>Fix add()</command-args>"}}
    agent.transcript = tmp_path / "transcript.jsonl"
    agent.transcript.write_text(json.dumps(record) + "\n")
    agent.prompt("/realitycheck-run Fix add()")
    agent.stop("Done.")
    assert [text for text, _ in states(agent)] == ["/realitycheck-run Fix add()"]


def test_drop_withdraws_a_directive(agent):
    judge = agent.judged_by(verdict(unmet("Write B")))
    agent.prompt("Write A.")
    agent.prompt("Write B.", mid_turn=True)
    assert "Dropped directive 2" in agent.cli("drop", 2).stdout
    assert agent.cli("drop", 3).returncode == 1
    agent.stop("Done.")
    assert agent.outcome == "complete"
    assert "Write B" not in judge.briefs[0]


def test_pause_and_resume_are_answered_without_the_model(agent):
    agent.prompt("Fix add().")
    reply = agent.prompt("/realitycheck pause", mid_turn=True)
    assert (reply["decision"], reply["hookSpecificOutput"]["suppressOriginalPrompt"]) == ("block", True)
    assert "paused" in agent.cli("statusline").stdout
    assert "decision" not in agent.stop("All tests pass.")
    assert agent.cli("resume").returncode == 0
    assert agent.stop("All tests pass.")["decision"] == "block"


def test_the_agent_cannot_pause_or_drop(agent):
    agent.prompt("Fix add().")
    for command in ("realitycheck pause", "cd /x && uv run python -m realitycheck drop 1"):
        reply = agent.tool("Bash", {"command": command}, "PreToolUse")
        assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert agent.tool("Bash", {"command": "grep 'realitycheck pause' README.md"}, "PreToolUse") == {}
    assert agent.cli("pause", CLAUDECODE="1").returncode == 1
    assert not agent.json("status")["paused"]


def test_resume_and_compaction_restore_what_is_open(agent):
    agent.judged_by(verdict(unmet("add sub()", evidence="It is nowhere.")))
    agent.prompt("Fix add() and add sub().")
    agent.stop("Done.")
    for source in ("resume", "compact"):
        context = agent.hook("SessionStart", source=source)["hookSpecificOutput"]["additionalContext"]
        assert "[open] Fix add() and add sub()." in context
        assert "It is nowhere." in context


def test_after_clear_old_requests_are_context_and_cannot_block(repo):
    old, new, stranger = (
        Agent(repo.path, CLAUDE_PID="7"),
        Agent(repo.path, CLAUDE_PID="7"),
        Agent(repo.path, CLAUDE_PID="8"),
    )
    old.prompt("Add sub().")
    stranger.prompt("Add mul().")
    context = new.hook("SessionStart", source="clear")["hookSpecificOutput"]["additionalContext"]
    assert "Add sub()." in context
    assert "mul" not in context
    new.judged_by(verdict(unmet("Add sub()")))
    new.prompt("Rename the README.")
    assert "decision" not in new.stop("Done.")


def test_a_plan_approved_with_clear_context_is_the_new_sessions_request(repo):
    old, new = Agent(repo.path, CLAUDE_PID="7"), Agent(repo.path, CLAUDE_PID="7")
    old.prompt("Plan the fix.")
    old.tool("ExitPlanMode", {"plan": "1. Fix add\n2. Write sub"}, "PreToolUse")
    judge = new.judged_by(verdict(unmet("Write sub")))
    new.hook("SessionStart", source="clear")
    new.write("app.py", FIXED_ADD)
    assert new.stop("Done.")["decision"] == "block"
    assert "+    return a + b" in judge.briefs[0]


def test_two_sessions_in_one_folder_answer_only_for_themselves(repo):
    agents = {name: Agent(repo.path) for name in ("left", "right")}
    judges = {name: agent.judged_by(verdict()) for name, agent in agents.items()}
    for name, agent in agents.items():
        agent.prompt(f"Write the {name} files.")
    with ThreadPoolExecutor(8) as pool:
        list(
            pool.map(
                lambda job: agents[job[0]].write(f"{job[0]}{job[1]}.py", "x = 1\n"),
                [(name, n) for n in range(4) for name in agents],
            )
        )
    for name, other in (("left", "right"), ("right", "left")):
        agents[name].stop("Done.")
        brief = judges[name].briefs[0]
        assert f"Write the {other} files" not in brief
        assert [f'<diff path="{name}{n}.py">' in brief for n in range(4)] == [True] * 4
        assert f'<diff path="{other}' not in brief


def test_no_session_id_means_no_gating(agent):
    agent.session = ""
    reply = agent.stop("All tests pass.")
    assert "decision" not in reply
    assert "session_id" in reply["systemMessage"]


def test_config_is_pinned_at_the_prompt_and_an_edit_is_reported(agent):
    agent.prompt("Fix add().")
    agent.write("realitycheck.toml", 'mode = "off"\n')
    reply = agent.stop("All tests pass.")
    assert reply["decision"] == "block"
    assert "config was edited" in reply["systemMessage"]


def test_a_bad_config_is_reported_and_traps_nobody(agent, repo):
    repo.write("realitycheck.toml", 'mode = "sometimes"\n')
    assert "realitycheck.toml" in agent.prompt("Fix add().")["systemMessage"]
    reply = agent.stop("Done.")
    assert "decision" not in reply
    assert "sometimes" in reply["systemMessage"]


@pytest.mark.parametrize(("has_edited", "outcome"), [(False, "needs_user"), (True, "blocked")])
def test_a_plan_put_to_the_user_needs_no_judge_unless_work_came_first(agent, has_edited, outcome):
    judge = agent.judged_by(verdict(unmet("Write sub()")))
    agent.prompt("Write sub().")
    if has_edited:
        agent.write("sub.py", "x = 1\n")
    agent.tool("ExitPlanMode", {"plan": "1. Write it."}, "PreToolUse")
    assert bool(agent.stop("That is the plan.")) == has_edited
    assert (agent.outcome, len(judge.briefs)) == (outcome, has_edited)


def test_status_has_the_same_fields_before_any_session(agent):
    empty = json.loads(agent.cli("status", "--json").stdout)
    agent.prompt("Fix add().")
    full = agent.json("status")
    assert (empty["session"], list(empty), list(empty["judge"])) == (None, list(full), list(full["judge"]))
