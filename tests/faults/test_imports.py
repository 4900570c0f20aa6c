"""A hook starts afresh for every tool call, so whatever it imports is paid for every time."""

import json
import subprocess
import sys

import pytest

from tests.support import faults
from tests.support.repo import BROKEN_ADD, FIXED_ADD

# Whatever these load is allowed. Anything else of the standard library, such as typing, pathlib,
# subprocess or hashlib, adds milliseconds, and a third-party package far more.
ALLOWED = "__future__, gc, json, os, select, sqlite3, stat, time, zlib" + (
    ", subprocess" if sys.platform == "win32" else ""
)
LIGHT_PACKAGES = {"cli", "commands", "errors", "hosts", "ledger", "live", "text", "workspace"}
AT_A_PROMPT = {"realitycheck.config", "realitycheck.config.sources", "realitycheck.gate"}
PROBE = """import sys
import {allowed}
before = set(sys.modules)
import atexit
atexit.register(lambda: print(*set(sys.modules) - before - {{"atexit", "_sha1"}}, file=sys.stderr))
from realitycheck.cli import main
main()
"""
BASH = {"tool_name": "Bash", "tool_input": {"command": "pytest -q"}}
EDIT = {"tool_name": "Edit", "tool_input": {"file_path": "app.py"}}
PATCH = {"command": "*** Begin Patch\n*** Update File: app.py\n*** End Patch"}
TOOL_CALLS = {
    "shell": ("claude", "PostToolUse", {**BASH, "tool_response": {"stdout": "1 passed"}}),
    "failed shell": ("claude", "PostToolUseFailure", {**BASH, "error": "Exit code 1\n1 failed"}),
    "edit": ("claude", "PostToolUse", {**EDIT, "tool_response": {"originalFile": BROKEN_ADD}}),
    "codex shell": ("codex", "PostToolUse", {**BASH, "tool_response": "1 passed"}),
    "codex edit": ("codex", "PostToolUse", {"tool_name": "apply_patch", "tool_input": PATCH}),
    "gemini shell": ("gemini", "AfterTool", {**BASH, "tool_name": "run_shell_command"}),
    "gemini edit": ("gemini", "AfterTool", {**EDIT, "tool_name": "replace"}),
}


def run(agent, data, *arguments, allowed=ALLOWED):
    """What the process printed, and the modules that it should not have loaded."""
    command = [sys.executable, "-c", PROBE.format(allowed=allowed), *arguments]
    done = subprocess.run(command, input=data, cwd=agent.project, capture_output=True, check=True)
    loaded = set(done.stderr.decode().split()) - {"realitycheck"}
    assert "realitycheck.ledger.store" in loaded
    light = {f"realitycheck.{package}" for package in LIGHT_PACKAGES}
    return done.stdout, {name for name in loaded if ".".join(name.split(".")[:2]) not in light}


@pytest.mark.parametrize("call", TOOL_CALLS)
def test_a_tool_event_with_its_fingerprint(agent, repo, call):
    host, event, fields = TOOL_CALLS[call]
    agent.prompt("Fix add.")
    repo.write("app.py", FIXED_ADD)
    assert run(agent, faults.payload(agent, event, **fields), "hook", "--host", host) == (b"", set())
    assert faults.edits(agent) == {"app.py": (BROKEN_ADD, FIXED_ADD)}


@pytest.mark.parametrize("tool", [BASH, EDIT], ids=["shell", "edit"])
def test_before_a_tool(agent, tool):
    agent.prompt("Fix add.")
    assert run(agent, faults.payload(agent, "PreToolUse", **tool), "hook") == (b"", set())


def test_a_prompt_once_the_config_is_known(agent):
    agent.env.clear()
    agent.prompt("Fix add.")
    data = faults.payload(agent, "UserPromptSubmit", prompt="And document it.")
    assert run(agent, data, "hook", allowed=f"{ALLOWED}, hashlib") == (b"", AT_A_PROMPT)
    assert len(faults.recorded(agent, "prompt")) == 2


def test_a_cached_status_line(agent):
    agent.prompt("Fix add.")
    faults.pass_tests(agent)
    data = json.dumps({"session_id": agent.session}).encode()
    line, heavy = run(agent, data, "statusline")
    assert b"pytest" in line and "realitycheck.evidence" in heavy
    assert run(agent, data, "statusline") == (line, set())
