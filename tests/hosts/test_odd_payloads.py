"""Any field of a payload or a transcript may have any type."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from realitycheck import hosts
from realitycheck.hosts.record_file import newest_first

NAMES = {
    "codex": (
        ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"],
        ["Bash", "apply_patch", "request_user_input", "mcp__a__write"],
    ),
    "gemini": (
        ["SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent"],
        ["run_shell_command", "replace", "ask_user", "exit_plan_mode", "mcp_a_write"],
    ),
}
KEYS = ["command", "dir_path", "file_path", "questions", "llmContent", "returnDisplay", "error", "answers"]
FIELDS = ["tool_input", "tool_response", "prompt", "prompt_response", "last_assistant_message", "tool_use_id"]
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.sampled_from(["", "a", "Output: ", "Plan approved: .", "{}"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=6,
)


@pytest.mark.parametrize("host", NAMES)
@given(data=st.data(), fields=st.fixed_dictionaries(dict.fromkeys(FIELDS, VALUES)))
def test_an_adapter_reads_fields_of_any_type(host, data, fields):
    name, tool = (data.draw(st.sampled_from(names)) for names in NAMES[host])
    adapter = hosts.adapter(host)
    call = adapter.read({**fields, "session_id": "s", "hook_event_name": name, "tool_name": tool}, {})
    if call and call.moment == "stop":
        assert isinstance(adapter.stop_events(call, [])[-1]["message"], str)
    if call:
        assert adapter.reply(call, hosts.Answer()) == {}


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(sizes=st.lists(st.integers(0, 200_000), max_size=6), ending=st.sampled_from(["\n", "\r\n"]))
def test_records_come_back_newest_first_whatever_their_size(tmp_path, sizes, ending):
    records = [{"mark": index, "text": "x" * size} for index, size in enumerate(sizes)]
    lines = [*map(json.dumps, records), "", '["mark"]', '{"mark": "half written']
    (path := tmp_path / "record.jsonl").write_bytes(b"\xef\xbb\xbf" + ending.join(lines).encode())
    assert list(newest_first(str(path), "mark")) == records[::-1]
