import re
import subprocess
import sys

import pytest

from realitycheck.hosts import HOSTS, program
from realitycheck.hosts.setup.site import installer
from tests.support import needs
from tests.support.judges import install


def stop_hook(host, words):
    module = installer(host)
    return module.hooks_for(words)[module.STOP_EVENT][0]["hooks"][0]


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("platform", ["linux", "win32"])
@pytest.mark.parametrize(
    "words",
    [
        ["realitycheck"],
        ["C:/Users/Zoë O'Neil/realitycheck.exe"],
        ["C:/tools/realitycheck.exe"],
        ["/opt/my env/python", "-P", "-m", "realitycheck"],
    ],
)
def test_every_hook_that_we_write_is_known_again(host, platform, words, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    assert program.started_by(stop_hook(host, words), "hook") == words[0]


@pytest.mark.parametrize(
    "command",
    [
        "echo realitycheck hook",
        "/opt/realitycheck/notify.sh",
        "my-realitycheck hook",
        "realitycheck export --out last.json",
        "realitycheck hook && notify-send done",
        "realitycheck 'hook",
    ],
)
def test_other_peoples_hooks_are_not_taken_for_ours(command):
    assert program.started_by({"command": command}, "hook") is None


@pytest.mark.parametrize("host", HOSTS)
def test_an_awkward_path_runs_and_a_vanished_one_blocks_nothing(host, tmp_path):
    script = install(tmp_path / "it's $HOME & co" / "realitycheck", '#!/bin/sh\necho "$1"\n')
    command = [needs.bash(), "-c", stop_hook(host, [str(script)])["command"]]
    assert subprocess.run(command, capture_output=True).stdout == b"hook\n"
    script.unlink()
    assert subprocess.run(command, capture_output=True).returncode == (0 if host == "gemini" else 127)


@pytest.mark.parametrize(
    ("host", "tool", "events"),
    [
        ("claude", "Bash", ["PreToolUse", "PostToolUse", "PostToolUseFailure"]),
        ("claude", "Write", ["PreToolUse", "PostToolUse"]),
        ("claude", "AskUserQuestion", ["PostToolUse"]),
        ("claude", "mcp__files__write_file", ["PostToolUse"]),
        ("claude", "mcp__plugin_realitycheck_realitycheck__evidence", ["PreToolUse"]),
        *(("claude", tool, []) for tool in ("Read", "TodoWrite", "BashOutput", "mcp__files__read_file")),
        *(
            (host, f"mcp__ide__{tool}".replace("__", "_" if host == "gemini" else "__"), [after])
            for host, after in (("claude", "PostToolUse"), ("codex", "PostToolUse"), ("gemini", "AfterTool"))
            for tool in ("build", "run_tests", "getDiagnostics")
        ),
        ("codex", "apply_patch", ["PreToolUse", "PostToolUse"]),
        ("codex", "request_user_input", ["PostToolUse"]),
        ("codex", "mcp__files__write_file", ["PostToolUse"]),
        ("codex", "mcp__realitycheck__evidence", ["PreToolUse"]),
        *(("codex", tool, []) for tool in ("update_plan", "view_image", "mcp__files__read_file")),
        ("gemini", "replace", ["BeforeTool", "AfterTool"]),
        *(("gemini", tool, ["AfterTool"]) for tool in ("ask_user", "exit_plan_mode", "mcp_files_write_file")),
        ("gemini", "mcp_realitycheck_evidence", ["BeforeTool"]),
        *(("gemini", tool, []) for tool in ("read_file", "write_todos", "mcp_files_read_file")),
    ],
)
def test_only_tools_that_concern_us_start_a_process(host, tool, events):
    table = installer(host).hooks_for(["realitycheck"])
    matchers = {event: groups[0]["matcher"] for event, groups in table.items() if "Tool" in event}
    assert [event for event, matcher in matchers.items() if re.search(matcher, tool)] == events
