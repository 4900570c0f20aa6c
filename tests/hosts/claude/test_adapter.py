"""Claude Code's payloads as events, and our answers as its replies."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from realitycheck.errors import BadInput
from realitycheck.hosts import Answer
from realitycheck.hosts.claude import adapter
from realitycheck.ledger.masking import masked
from realitycheck.replay.capture.shapes import event_checks
from tests.support import faults

PASSED = {"kind": "shell", "exit_code": 0, "is_error": False}
FAILED = {"kind": "shell", "exit_code": 1, "is_error": True}
UNKNOWN = {"kind": "shell", "exit_code": None, "is_error": None}
# What each captured payload must become, by the start of its name. The longest match applies.
EXPECTED = {
    "": None,
    "post_tool.ask_user_question": {"kind": "prompt", "origin": "answer"},
    "post_tool.bash": PASSED,
    "post_tool.bash_background": UNKNOWN,
    "post_tool.bash_exit1": FAILED,
    "post_tool.bash_large_output": {**PASSED, "tail_lost": True},
    "post_tool.bash_timeout_backgrounded": UNKNOWN,
    "post_tool.cron_create": {"kind": "scheduled"},
    "post_tool.edit": {"kind": "edit", "original": "def add(a, b):\n    return a - b\n"},
    "post_tool.exit_plan_mode_approved": {"kind": "prompt", "origin": "plan"},
    "post_tool.notebook_edit": {"kind": "edit"},
    "post_tool.write_create": {"kind": "edit", "original": None},
    "post_tool.write_update": {"kind": "edit"},
    "post_tool_failure.bash": {"kind": "shell", "is_error": True},
    "post_tool_failure.bash_exit127": {**FAILED, "exit_code": 127},
    "pre_tool.bash": {"kind": "shell"},
    "pre_tool.edit": {"kind": "edit"},
    "pre_tool.exit_plan_mode": {"kind": "proposal"},
    "prompt.": {"kind": "prompt", "origin": "typed"},
    "prompt.task_notification_shell_failed": {"kind": "background_end", "is_error": True},
    "prompt.task_notification_shell_ok": {"kind": "background_end", "exit_code": 0},
    "prompt.task_notification_subagent": {"kind": "background_end", "exit_code": None},
    "session_start.": {"kind": "start"},
    "session_start.branch": {"kind": "start", "source": "fork"},
    "stop.": {"kind": "stop"},
    "stop.after_block": {"kind": "stop", "continued": True},
    "stop.first": {"kind": "stop", "continued": False, "running": []},
}


@pytest.fixture
def captured(shared):
    files = sorted((shared / "host" / "payloads").glob("*.json"))
    return {f.stem: json.loads(f.read_bytes()) for f in files if not f.name.startswith(("codex", "gemini"))}


def read(event, **fields):
    return adapter.read({"session_id": "s", "cwd": "/p", "hook_event_name": event, **fields}, {})


def test_every_captured_payload_becomes_the_right_event(captured):
    assert all(any(name.startswith(start) for name in captured) for start in EXPECTED)
    for name, payload in captured.items():
        expected = EXPECTED[max((start for start in EXPECTED if name.startswith(start)), key=len)]
        if "hook_event_name" not in payload:
            assert expected is None, name
            with pytest.raises(BadInput, match="no hook_event_name"):
                adapter.read(payload, {})
            continue
        call = adapter.read(payload, {})
        assert (call and {key: call.event.get(key, "absent") for key in expected or ["kind"]}) == expected, (
            name
        )
    for name, kind in (("background_shell", "shell"), ("background_subagent", "subagent")):
        assert adapter.read(captured[f"stop.{name}"], {}).event["running"][0]["type"] == kind


def test_every_captured_hook_payload_goes_through_a_real_hook(captured, agent):
    for name, payload in captured.items():
        if "hook_event_name" in payload and adapter.read(payload, {}):
            moved = json.dumps({**payload, "session_id": "s"}).replace(
                "/home/dev/project", agent.cwd.as_posix()
            )
            told = faults.send(agent, moved.encode()).get("systemMessage", "")
            assert "not recorded" not in told and "This stop is not judged" not in told, name


@pytest.mark.parametrize(
    ("event", "fields", "expected"),
    [
        ("PostToolUse", {"tool_response": {"stdout": "ok"}}, PASSED),
        ("PostToolUse", {"tool_response": {"returnCodeInterpretation": "No matches"}}, FAILED),
        ("PostToolUse", {"tool_response": {"backgroundTaskId": "b"}}, {**UNKNOWN, "background": "b"}),
        ("PostToolUse", {"tool_response": {"interrupted": True}}, UNKNOWN),
        ("PostToolUseFailure", {"error": "Exit code 1\nboom"}, {**FAILED, "output": "boom"}),
        ("PostToolUseFailure", {"error": "Permission denied"}, UNKNOWN),
    ],
)
def test_how_a_command_ended(event, fields, expected):
    call = read(event, tool_name="Bash", tool_input={"command": "make"}, **fields)
    assert call.event.items() >= expected.items()


def test_the_end_of_a_long_output_comes_from_the_saved_file(tmp_path):
    (tmp_path / "out").write_text("." * 50_000 + "3 passed")
    response = {"stdout": "." * 30_000, "persistedOutputPath": str(tmp_path / "out")}
    event = read("PostToolUse", tool_name="Bash", tool_response=response).event
    assert event["output"].endswith("3 passed") and "tail_lost" not in event


def test_a_notification_is_not_the_user_but_a_user_may_quote_one():
    text = "<task-notification><task-id>b</task-id><summary>exit code 2</summary></task-notification>"
    assert read("UserPromptSubmit", prompt=text).event["exit_code"] == 2
    assert read("UserPromptSubmit", prompt=f"Why did I get {text}?").event["kind"] == "prompt"


@pytest.mark.parametrize(
    ("tool", "writes"), [("mcp__fs__write_file", True), ("mcp__fs__read_file", False), ("Read", False)]
)
def test_only_tools_that_may_write_are_edits(tool, writes):
    assert bool(read("PostToolUse", tool_name=tool)) == writes


def test_a_payload_without_a_session_is_refused():
    with pytest.raises(BadInput, match="session_id"):
        read("Stop", session_id=7)


def test_a_refusal_takes_each_moments_own_form():
    def refusal(event):
        return adapter.reply(read(event, tool_name="Bash"), Answer(refuse="No."))

    assert refusal("Stop") == {"decision": "block", "reason": "No."}
    assert refusal("UserPromptSubmit")["hookSpecificOutput"]["suppressOriginalPrompt"]
    assert refusal("PreToolUse")["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert adapter.reply(read("Stop"), Answer()) == {}


KEYS = ["command", "file_path", "stdout", "answers", "plan", "prompt", "originalFile", "persistedOutputPath"]
FIELDS = [
    "tool_input",
    "tool_response",
    "prompt",
    "error",
    "duration_ms",
    "background_tasks",
    "cwd",
    "source",
]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "a", "\0", "\ud800"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=6,
)


@given(
    event=st.sampled_from(
        ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop"]
    ),
    tool=st.sampled_from(["Bash", "Edit", "AskUserQuestion", "ExitPlanMode", "CronCreate"]),
    fields=st.fixed_dictionaries(dict.fromkeys(FIELDS, VALUES)),
)
def test_fields_of_any_type_give_a_well_formed_event(event, tool, fields):
    if call := read(event, tool_name=tool, **fields):
        assert event_checks()[call.event["kind"]](masked(call.event)) == ""
