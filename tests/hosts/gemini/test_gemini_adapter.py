"""Gemini's payloads, in the cases that the real client cannot be made to produce at will."""

import pytest

from realitycheck.hosts.gemini import adapter


def read(name, **fields):
    return adapter.read({"session_id": "s", "hook_event_name": name, **fields}, {})


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Output: (empty)\nProcess Group PGID: 7", {"output": "", "exit_code": 0, "is_error": False}),
        (
            "Output: no\nExit Code: 2\nBackground PIDs: 8, 9\nProcess Group PGID: 7",
            {"output": "no", "exit_code": 2},
        ),
        ("Output: no\nExit Code: -1073741819", {"exit_code": None, "is_error": True}),
        ("Command was cancelled by user before it could complete.", {"exit_code": None, "is_error": None}),
        ("The tests ran, says a summary.", {"exit_code": None, "is_error": None}),
        ("Command is running in background. PID: 41. Initial output:\n", {"background": "41"}),
        ("Command moved to background (PID: 42). Output hidden.", {"background": "42", "is_error": None}),
    ],
)
@pytest.mark.parametrize("wrapping", ["{}", "<untrusted_context>\n{}\n</untrusted_context>"])
def test_how_a_command_ended(content, expected, wrapping):
    response = {"llmContent": wrapping.format(content)}
    event = read("AfterTool", tool_name="run_shell_command", tool_response=response).event
    assert {name: event[name] for name in expected} == expected


def test_a_command_that_could_not_start_did_not_fail():
    response = {"llmContent": "Output: (empty)\nError: spawn ENOENT\nExit Code: 1", "error": {"message": "x"}}
    assert read("AfterTool", tool_name="run_shell_command", tool_response=response).event["is_error"] is None


def test_an_edit_that_failed_is_no_edit():
    assert read("AfterTool", tool_name="replace", tool_response={"error": {"message": "no match"}}) is None


@pytest.mark.parametrize(("tool", "kind"), [("write_file", "edit"), ("read_file", None)])
def test_only_an_mcp_tool_that_writes_is_an_edit(tool, kind):
    context = {"server_name": "editor", "tool_name": tool}
    call = read("AfterTool", tool_name=f"mcp_editor_{tool}", mcp_context=context)
    assert (call and call.event["kind"]) == kind


@pytest.mark.parametrize(
    "prompt",
    [
        "<hook_context>From a hook &lt;3</hook_context>\n\nUse <b>",
        "User steering update:\n<user_input>\nUse <b>\n</user_input>\nInternal instruction: plan again.",
    ],
)
def test_what_the_client_adds_to_a_prompt_is_dropped(prompt):
    assert read("BeforeAgent", prompt=prompt).event["text"] == "Use <b>"


@pytest.mark.parametrize(("outcome", "message"), [("blocked", "It fails."), ("waiting", "Done.\nIt fails.")])
def test_without_a_transcript_what_was_said_before_a_block_is_dropped(outcome, message):
    [first] = adapter.stop_events(read("AfterAgent", prompt_response="Done."), [])
    history = [first, {"kind": "decision", "outcome": outcome}]
    [second] = adapter.stop_events(read("AfterAgent", prompt_response="Done.\nIt fails."), history)
    assert second["message"] == message
