import pytest

from realitycheck import hosts
from realitycheck.hosts.mcp_calls import mcp_event

CHECKS = "build run_tests getDiagnostics lint-files typecheck runTests pytest xcodebuild test_latest"
OTHERS = "get_latest getLatestRelease git_checkout list_testimonials get_checklist read_file"


@pytest.mark.parametrize(
    ("tool", "kind"),
    [
        *((tool, "unseen") for tool in CHECKS.split()),
        *((tool, None) for tool in OTHERS.split()),
        ("create_test", "edit"),
    ],
)
def test_a_tool_is_known_by_the_words_of_its_name(tool, kind):
    event = mcp_event(f"mcp__server__{tool}", finished=True)
    assert (event and event["kind"]) == kind
    assert mcp_event(f"mcp__server__{tool}", finished=False) is None


def test_our_own_tools_are_no_checks():
    assert mcp_event("mcp__realitycheck__check", finished=True) is None


@pytest.mark.parametrize(
    ("host", "moment", "tool"),
    [
        ("claude", "PostToolUse", "mcp__xcode__build"),
        ("codex", "PostToolUse", "mcp__xcode__build"),
        ("gemini", "AfterTool", "mcp_xcode_build"),
    ],
)
def test_each_host_records_a_check_without_its_output(host, moment, tool):
    payload = {
        "hook_event_name": moment,
        "session_id": "s",
        "tool_name": tool,
        "tool_response": "Compiling main.swift",
        "mcp_context": {"server_name": "xcode", "tool_name": "build"},
    }
    event = hosts.adapter(host).read(payload, {}).event
    assert (event["kind"], event["what"]) == ("unseen", "mcp__xcode__build")
    assert "main.swift" not in str(event)
