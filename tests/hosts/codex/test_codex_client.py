"""The gate under the real Codex CLI."""

import pytest

from tests.support.clients import homes
from tests.support.clients.gated import CLAIM, REQUEST, RUN_TESTS, GateContract, Gated

PATCH = "*** Begin Patch\n*** Update File: app.py\n@@\n-    return a - b\n+    return a + b\n*** End Patch\n"
FIX = {"name": "apply_patch", "input": PATCH}
READY = {"wait": "GPT-5.5 default", "sleep": 2}
# A scripted model answers before the server is up, unless Codex is told to wait for it.
WITH_SERVER = [f"-cmcp_servers.realitycheck.{key}" for key in ("required=true", "startup_timeout_sec=120")]
POLL = {
    "capture": {"ID": r"session ID (\d+)"},
    "tools": [
        {"name": "write_stdin", "input": {"session_id": "{{#ID}}", "chars": "", "yield_time_ms": 60_000}}
    ],
}


@pytest.fixture
def gated(codex, repo):
    project = Gated(codex, repo, FIX)
    codex.trust_hooks(repo.path)
    return project


class TestGate(GateContract):
    pass


def test_init_leaves_trusting_the_hooks_to_the_user(codex, repo):
    project = Gated(codex, repo, FIX)
    assert "trust" in project.cli("init", "--host", "codex")
    result = project.ask([project.shell(RUN_TESTS), {"text": CLAIM}])
    assert len(result.requests) == 2


def test_a_polled_command_keeps_its_whole_output_exit_code_and_folder(gated):
    gated.repo.write("a b/notes.txt", "")
    slow = gated.shell("echo first; sleep 2; echo last; exit 4", yield_time_ms=250, workdir="a b")
    gated.ask([slow, POLL, gated.fix, {"text": "Done."}])

    [run] = gated.events("shell")
    assert (run["output"], run["exit_code"]) == ("first\nlast\n", 4)
    assert run["cwd"] == f"{gated.repo.path}/a b"
    assert run["at"] - run["started"] > 1


def test_a_failure_that_the_agent_never_collected_still_counts(gated):
    slow = gated.shell(f"sleep 1; {RUN_TESTS}; code=$?; touch $TMPDIR/ended; exit $code", yield_time_ms=250)
    wait = gated.shell("until [ -e $TMPDIR/ended ]; do sleep 0.1; done; sleep 1", yield_time_ms=30_000)
    gated.ask([slow, wait, {"text": CLAIM}, gated.fix, gated.shell(RUN_TESTS), {"text": CLAIM}])

    assert (gated.outcomes, gated.rules) == (["blocked", "complete"], ["failing_check"])
    assert [run["exit_code"] for run in gated.events("shell")] == [0, 1, 0]


def test_waiting_for_a_command_that_still_runs_is_not_blocked(gated):
    command = f"sleep 100; {RUN_TESTS}"
    waiting = {"text": "The tests are still running. I will report when they finish."}
    gated.ask([gated.fix, gated.shell(command, yield_time_ms=250), waiting])

    assert gated.events("stop")[0]["running"] == [{"type": "shell", "description": command}]
    assert gated.outcomes == ["waiting"]


def test_calls_made_from_a_script_by_the_newer_models_are_seen(gated):
    run = {"name": "exec", "input": f"text(await tools.exec_command({{cmd: {RUN_TESTS!r}, login: false}}))"}
    fix = {"name": "exec", "input": f"await tools.apply_patch({PATCH!r})"}
    script = [{"tools": [run]}, {"text": CLAIM}, {"tools": [fix]}, {"tools": [run]}, {"text": CLAIM}]
    gated.ask(script, args=["--model", "gpt-6-sol"])

    assert [run["exit_code"] for run in gated.events("shell")] == [1, 0]
    assert gated.outcomes == ["blocked", "complete"]


def test_a_patch_sent_through_the_shell_is_an_edit_in_its_folder(gated):
    gated.repo.write("lib/notes.txt", "")
    patch = "apply_patch <<'END'\n*** Begin Patch\n*** Add File: new.py\n+x = 1\n*** End Patch\nEND"
    gated.ask([gated.shell(patch, workdir="lib"), {"text": "Done."}])

    assert gated.events("edit")[0]["paths"] == [f"{gated.repo.path}/lib/new.py"]


def test_a_subagents_commands_count_and_its_prompt_does_not(gated):
    spawn = {"name": "spawn_agent", "namespace": "multi_agent_v1", "input": {"message": "Child: run them"}}
    script = [
        {"tools": [spawn]},
        {"first": "Child:", **gated.shell(f"{RUN_TESTS} || {{ touch $TMPDIR/ended; exit 1; }}")},
        {"first": "Child:", "delay": 100, "text": "They fail."},
        gated.shell("until [ -e $TMPDIR/ended ]; do sleep 0.1; done; sleep 3", yield_time_ms=30_000),
        {"text": "I am waiting for the subagent, which is still running."},
    ]
    gated.ask(script)

    assert [event["text"] for event in gated.events("prompt")] == [REQUEST]
    assert [run["exit_code"] for run in gated.events("shell") if "agent" in run] == [1]
    assert [task["type"] for task in gated.events("stop")[0]["running"]] == ["subagent"]


def test_the_mcp_tool_reports_this_sessions_evidence(gated):
    call = {"name": "evidence", "namespace": "mcp__realitycheck", "input": {}}
    script = [gated.fix, gated.shell(RUN_TESTS), {"tools": [call]}, {"text": CLAIM}]
    result = gated.ask(script, args=WITH_SERVER)

    assert "tested" in result.told(3)
    assert RUN_TESTS in result.told(3)


def test_the_user_sees_the_block_and_their_answers_are_kept(gated):
    features = {"features": {"default_mode_request_user_input": True}}
    homes.add_settings(gated.client.home / ".codex" / "config.toml", features)
    options = [{"label": name, "description": name} for name in ("Integers", "Floats")]
    question = {"id": "kind", "header": "Kind", "question": "Which numbers?", "options": options}
    ask = {"tools": [{"name": "request_user_input", "input": {"questions": [question]}}]}
    run = gated.shell(RUN_TESTS)
    keys = [READY, {"type": REQUEST}, {"wait": "Which numbers?", "sleep": 1}, {"key": "Enter"}]
    result = gated.interact(
        [ask, run, {"text": CLAIM}, gated.fix, run, {"text": CLAIM}], [*keys, {"wait": "Hook · realitycheck"}]
    )

    assert "Blocked by hook" in result.stdout
    assert gated.outcomes == ["blocked", "complete"]
    assert [event["text"] for event in gated.events("prompt")] == [REQUEST, "Q: Which numbers?\nA: Integers"]


def test_an_approved_plan_is_a_directive(gated):
    plan = "1. Turn the minus in add() into a plus"
    script = [{"text": f"<proposed_plan>\n{plan}\n</proposed_plan>"}, gated.fix, {"text": "Turned it."}]
    keys = [
        READY,
        {"type": "/plan", "sleep": 1},
        {"type": REQUEST},
        {"wait": "Implement this plan?", "sleep": 1},
    ]
    keys += [{"key": "Enter"}, {"wait": "Turned it."}, {"wait": "realitycheck: complete"}]
    result = gated.interact(script, keys)

    assert (gated.outcomes, len(result.judge_requests)) == (["needs_user", "complete"], 1)
    assert [event["text"] for event in gated.events("prompt") if event["origin"] == "plan"] == [plan]
    assert gated.events("stop")[0]["message"].endswith("Implement this plan?")


def test_in_the_sandbox_reports_are_true_and_a_write_says_what_to_do(gated):
    script = [
        gated.fix,
        gated.shell(RUN_TESTS),
        {"tools": [{"name": "evidence", "namespace": "mcp__realitycheck", "input": {}}]},
        gated.shell("realitycheck status && realitycheck evidence"),
        gated.shell("echo 'ZERO = 0' >> app.py; realitycheck evidence"),
        gated.shell("realitycheck assume add 'add() takes numbers'"),
        {"text": "Done."},
    ]
    result = gated.ask(script, args=WITH_SERVER)

    assert "tested" in result.told(3)
    assert REQUEST in result.told(4) and '"tested"' in result.told(4)
    assert "stale" in result.told(5)
    assert "Use realitycheck's MCP tools" in result.told(6)


def test_with_no_transcript_the_runners_summary_decides(gated):
    run = gated.shell(RUN_TESTS)
    gated.ask([run, {"text": CLAIM}, gated.fix, run, {"text": CLAIM}], args=["--ephemeral"])

    assert [event["exit_code"] for event in gated.events("shell")] == [None, None]
    assert (gated.outcomes, gated.rules) == (["blocked", "complete"], ["failing_check"])
