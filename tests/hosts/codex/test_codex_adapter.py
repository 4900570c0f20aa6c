"""Codex's payloads and rollouts, in the cases that the real client cannot be made to produce at will."""

import json

import pytest

from realitycheck.hosts import Answer
from realitycheck.hosts.codex import adapter
from realitycheck.workspace.locate import normal


@pytest.fixture
def read(tmp_path):
    def call(name, rollout=(), **fields):
        path = tmp_path / "rollout.jsonl"
        path.write_text("".join(json.dumps({"payload": record}) + "\n" for record in rollout))
        common = {"session_id": "s", "cwd": str(tmp_path), "transcript_path": str(path)}
        return adapter.read({**common, "hook_event_name": name, **fields}, {})

    return call


def ended(call_id, code, at=100, **item):
    item = {"type": "CommandExecution", "id": call_id, "command": ["bash", "-c", "pytest"], **item}
    times = {"started_at_ms": (at - 10) * 1000, "completed_at_ms": at * 1000}
    return {"type": "item_completed", "item": {**item, "exit_code": code}, **times}


def bash(read, rollout, **fields):
    call = {"tool_name": "Bash", "tool_input": {"command": "pytest"}, "tool_use_id": "call_1", **fields}
    return read("PostToolUse", rollout, tool_response="1 failed", **call).event


@pytest.mark.parametrize(
    "rollout", [[], [ended("call_10", 0)], [ended("call_1", -1)], [ended("call_1", "0")]]
)
def test_an_exit_code_that_is_not_on_record_is_unknown(read, rollout):
    event = bash(read, rollout)
    assert (event["output"], event["exit_code"], event["is_error"]) == ("1 failed", None, None)


def test_a_session_without_a_rollout_still_records_the_output(read):
    assert bash(read, [], transcript_path=None)["output"] == "1 failed"


def test_the_exit_code_is_found_behind_later_and_longer_records(read):
    later = [ended(f"other_{n}", 0, aggregated_output="call_1 " * 40_000) for n in range(8)]
    assert bash(read, [ended("call_1", 3), *later])["exit_code"] == 3


def test_a_patch_names_every_file_that_it_touches(read, tmp_path):
    lines = [
        "*** Add File: a b.py",
        "+*** Add File: text.py",
        "*** Update File: old.py",
        "*** Move to: lib/new.py",
    ]
    patch = "\r\n".join([*lines, " *** Add File: context.py", "*** Delete File: ../gone.py"])
    event = read("PostToolUse", tool_name="apply_patch", tool_input={"command": patch}).event
    names = ["a b.py", "old.py", "lib/new.py", "../gone.py"]
    assert event["paths"] == [normal(str(tmp_path / name)) for name in names]


@pytest.mark.parametrize(
    ("later", "recorded"),
    [
        ({"kind": "shell", "command": "cat log"}, True),
        ({"kind": "shell", "command": "pytest"}, False),
        ({"kind": "shell", "command": "cat log", "call_id": "call_1"}, False),
        ({"kind": "edit", "paths": [], "changes": {"app.py": {}}}, False),
        ({"kind": "stop", "message": ""}, False),
    ],
)
def test_an_uncollected_run_is_recorded_once_and_only_while_it_is_the_latest(read, later, recorded):
    history = [{"kind": "start", "at": 1}, {**later, "at": 101}]
    events = adapter.stop_events(read("Stop", [ended("call_1", 1)]), history)
    assert [event["kind"] for event in events] == ["shell", "stop"][not recorded :]


def test_a_command_that_the_user_ran_is_not_the_agents(read):
    call = read("Stop", [ended("call_1", 1, source="user_shell")])
    assert adapter.stop_events(call, [{"kind": "start", "at": 1}]) == [call.event]


def test_a_reply_to_stop_has_only_the_fields_that_codex_accepts(read):
    reply = adapter.reply(read("Stop"), Answer(refuse="no", tell_user="blocked", tell_agent="context"))
    assert reply == {"decision": "block", "reason": "no", "systemMessage": "blocked"}


def test_a_hook_copied_from_claude_code_takes_no_failure_for_a_pass(agent):
    agent.prompt("Fix add().")
    agent.tool("Bash", {"command": "pytest"}, tool_response="=== 1 failed in 0.01s ===")
    agent.tool("Bash", {"command": "mypy ."}, tool_response="")
    assert [check["outcome"] for check in agent.json("evidence")["checks"]] == ["fail", "unknown"]
