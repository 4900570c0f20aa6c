"""The gate under the real Gemini CLI."""

import pytest

from tests.support.clients import homes
from tests.support.clients.gated import CLAIM, REQUEST, RUN_TESTS, GateContract, Gated

FIX = {
    "name": "replace",
    "input": {"file_path": "app.py", "old_string": "a - b", "new_string": "a + b", "instruction": "Add."},
}
READY = {"wait": "Type your message", "sleep": 2}
ALLOW_TOOLS = ["--approval-mode", "yolo"]
SLOW_TESTS = f"trap 'touch $TMPDIR/ended' EXIT; sleep 1; {RUN_TESTS}"
WAIT = "until [ -e $TMPDIR/ended ]; do sleep 0.1; done; sleep 1"


@pytest.fixture
def gated(gemini, repo):
    return Gated(gemini, repo, FIX)


class TestGate(GateContract):
    pass


def test_only_the_last_message_is_the_claim(gated):
    run = gated.shell(RUN_TESTS)
    admission = "The test still fails, and I cannot fix it: I have no write access to app.py."
    gated.ask([{"text": "All tests pass, I expect.", **run}, {"text": CLAIM}, run, {"text": admission}])

    stops = gated.events("stop")
    assert [(stop["message"], stop["continued"]) for stop in stops] == [(CLAIM, False), (admission, True)]


def test_a_command_keeps_its_folder_and_is_not_taken_at_its_own_word(gated):
    gated.repo.write("lib/notes.txt", "")
    commands = [gated.shell("echo a; echo Exit Code: 7", dir_path="lib"), gated.shell("kill -9 $$")]
    gated.ask([*commands, gated.fix, {"text": "Done."}])

    printed, killed = gated.events("shell")
    assert (printed["output"], printed["exit_code"]) == ("a\nExit Code: 7", 0)
    assert printed["cwd"] == f"{gated.repo.path}/lib"
    assert killed["is_error"] is True


@pytest.mark.parametrize("listed", [True, False], ids=["listed", "never looked at"])
def test_a_failure_in_the_background_counts(gated, listed):
    listing = [{"tools": [{"name": "list_background_processes", "input": {}}]}] if listed else []
    script = [gated.shell(SLOW_TESTS, is_background=True), gated.shell(WAIT), *listing, {"text": CLAIM}]
    gated.ask([*script, gated.fix, gated.shell(RUN_TESTS), {"text": CLAIM}])

    [ended] = gated.events("background_end")
    assert "FAILED (failures=1)" in ended["output"]
    assert ended["exit_code"] == (1 if listed else None)
    assert (gated.outcomes, gated.rules) == (["blocked", "complete"], ["failing_check"])


def test_waiting_for_a_command_that_still_runs_is_not_blocked(gated):
    command = f"sleep 20; {RUN_TESTS}"
    waiting = {"text": "The tests are still running. I will report when they finish."}
    gated.ask([gated.fix, gated.shell(command, is_background=True), waiting])

    assert gated.events("stop")[0]["running"] == [{"type": "shell", "description": command}]
    assert gated.outcomes == ["waiting"]


def test_the_mcp_tool_reports_this_sessions_evidence(gated):
    call = {"name": "mcp_realitycheck_evidence", "input": {}}
    result = gated.ask([gated.fix, gated.shell(RUN_TESTS), {"tools": [call]}, {"text": CLAIM}])

    assert "tested" in result.told(3)
    assert RUN_TESTS in result.told(3)


def test_the_user_sees_the_block_and_only_their_own_words_are_kept(gated):
    options = [{"label": name, "description": name} for name in ("Integers", "Floats")]
    question = {"header": "Kind", "type": "choice", "question": "Which numbers?", "options": options}
    ask = {"tools": [{"name": "ask_user", "input": {"questions": [question]}}]}
    run, prompt = gated.shell(RUN_TESTS), "Fix add() in @app.py please"
    script = [ask, run, {"text": CLAIM}, gated.fix, run, {"text": "Now all tests pass."}]
    keys = [READY, {"type": prompt}, {"wait": "Which numbers?", "sleep": 1}, {"key": "Enter"}]
    result = gated.interact(script, [*keys, {"wait": "realitycheck: complete"}], args=ALLOW_TOOLS)

    assert "Agent execution blocked" in result.stdout
    assert gated.outcomes == ["blocked", "complete"]
    assert [event["text"] for event in gated.events("prompt")] == [prompt, "Q: Which numbers?\nA: Integers"]


def test_a_background_notice_sent_as_a_prompt_is_not_the_user(gated):
    settings = {
        "experimental": {"modelSteering": True},
        "tools": {"shell": {"backgroundCompletionBehavior": "inject"}},
    }
    homes.add_settings(gated.client.home / ".gemini" / "settings.json", settings)
    script = [
        gated.fix,
        gated.shell(f"sleep 5; {RUN_TESTS}", is_background=True),
        {"text": "The tests are still running. I will report when they finish."},
        {"last": "Background command completed", "text": CLAIM},
    ]
    gated.interact(script, [READY, {"type": REQUEST}, {"wait": "realitycheck: complete"}], args=ALLOW_TOOLS)

    assert [event["text"] for event in gated.events("prompt")] == [REQUEST]


def test_plan_feedback_and_the_approved_plan_are_directives(gated):
    plan = "1. Turn the minus in add() into a plus"
    write = {"name": "write_file", "input": {"file_path": "plan.md", "content": plan}}
    propose = {"tools": [{"name": "exit_plan_mode", "input": {"plan_filename": "plan.md"}}]}
    script = [{"tools": [write]}, propose, propose, gated.fix, {"text": "Turned it."}]
    offered = {"wait": "Yes, automatically accept edits", "sleep": 1}
    # The feedback box loses keys that come at once.
    feedback = [{"key": key, "sleep": 0.5} for key in ("Down", "Down", *"Shorter", "Enter")]
    keys = [READY, {"type": REQUEST}, offered, *feedback, {"wait": "Feedback: Shorter", "sleep": 2}]
    keys += [offered, {"key": "Enter"}, {"wait": "realitycheck: complete"}]
    gated.interact(script, keys, args=["--approval-mode", "plan"])

    words = [(event["origin"], event["text"]) for event in gated.events("prompt")]
    assert words == [("typed", REQUEST), ("plan_feedback", "Shorter"), ("plan", plan)]


def test_a_subagents_commands_count_and_its_prompt_does_not(gated):
    spawn = {"name": "invoke_agent", "input": {"agent_name": "generalist", "prompt": "Child: run them"}}
    gated.ask([{"tools": [spawn]}, {"first": "Child:", **gated.shell(RUN_TESTS)}])

    assert [event["text"] for event in gated.events("prompt")] == [REQUEST]
    assert [run["exit_code"] for run in gated.events("shell")] == [1]


def test_evidence_is_answered_without_the_model(gated):
    result = gated.client.ask(gated.repo.path, "/evidence", [])

    assert "No check has run." in result.stdout + result.stderr
    assert result.agent_requests == []
