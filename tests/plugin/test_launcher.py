import json
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support import plugin as support

STORE_STUB = "echo 'Python was not found; run without arguments to install from the Store' >&2; exit 49"
TOO_OLD = "echo \"ModuleNotFoundError: No module named 'tomllib'\" >&2; exit 1"
EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop")


def program(folder, name, text):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\n{text}\n")
    (folder / name).chmod(0o755)
    return folder


def first_on_path(plugin, folder):
    plugin.env["PATH"] = f"{folder}:{plugin.env['PATH']}"


def init(plugin):
    command = [sys.executable, "-m", "realitycheck", "init"]
    subprocess.run(command, cwd=plugin.project, check=True, capture_output=True)


def test_an_installed_program_wins_and_nothing_is_built(source, repo, tmp_path):
    path = f"{sysconfig.get_path('scripts')}:{support.tools(tmp_path / 'bin')}"
    plugin = support.Plugin(source, tmp_path / "data", repo.path, PATH=path, REALITYCHECK_JUDGE_BACKEND="off")

    assert plugin.hook("SessionStart") == {}
    assert plugin.claim_falsely()["decision"] == "block"
    assert "✗ python -m unittest" in plugin.slash("evidence")
    assert [file.name for file in plugin.data.iterdir()] == ["installed"]


@pytest.mark.parametrize("text", ["echo usage; exit 2", "echo hello"])
def test_another_program_of_the_same_name_is_passed_over(ready, tmp_path, text):
    first_on_path(ready, program(tmp_path / "other", "realitycheck", text))

    assert ready.claim_falsely()["decision"] == "block"


def test_an_installed_program_that_breaks_loses_no_event(ready, tmp_path):
    folder = program(tmp_path / "other", "realitycheck", "echo realitycheck plugin interface 1")
    first_on_path(ready, folder)
    ready.send("SessionStart")
    program(folder, "realitycheck", "exit 2")

    assert ready.claim_falsely()["decision"] == "block"
    assert "Fix add()" in ready.slash("realitycheck")


@pytest.mark.parametrize("text", [STORE_STUB, TOO_OLD, "exit 0"])
def test_an_unfit_python3_is_passed_over(ready, tmp_path, text):
    first_on_path(ready, program(tmp_path / "other", "python3", text))

    assert ready.slash("realitycheck", "pause").startswith("The gate is paused")
    assert Path((ready.data / "python").read_text().strip()).is_file()


def test_with_no_python_it_says_how_to_get_one_and_blocks_nothing(source, repo, tmp_path):
    path = support.tools(tmp_path / "bin", python=False)
    for name in ("python3", "python", "py", "uv", *(f"python3.{minor}" for minor in range(11, 16))):
        program(path, name, STORE_STUB)  # they also hide whatever lies in the usual folders
    plugin = support.Plugin(source, tmp_path / "data", repo.path, PATH=path)
    replies = {event: plugin.hook(event) for event in EVENTS}

    assert [event for event in EVENTS if replies[event]] == ["SessionStart", "Stop"]
    assert list(replies["Stop"]) == ["systemMessage"]
    assert "python.org" in replies["Stop"]["systemMessage"]
    assert "python.org" in plugin.slash("evidence")
    assert plugin.launch("statusline").startswith("off: Python 3.11")


def test_a_python_that_was_removed_is_replaced(ready):
    (ready.data / "python").write_text("/removed/python3\n")

    assert ready.claim_falsely()["decision"] == "block"


@pytest.mark.parametrize("missing", ["hooks/start.py", "hooks/realitycheck"])
def test_a_missing_file_never_exits_2(ready, tmp_path, missing):
    broken = support.copy_source(tmp_path / "broken")
    (broken / missing).unlink()
    ready.env["CLAUDE_PLUGIN_ROOT"] = str(broken)

    for event in EVENTS:
        done = ready.send(event)
        assert done.returncode in (0, 1)
        assert "decision" not in json.loads(done.stdout or "{}")
    assert done.returncode == 1 or "reinstall" in done.stdout


def test_nothing_of_the_project_is_run(ready):
    for name in ("json.py", "sqlite3.py", "sitecustomize.py", "tree_sitter.py", "realitycheck.py"):
        (ready.project / name).write_text("open('ran', 'w')")
    for name in ("python3", "realitycheck"):
        program(ready.project, name, "echo > ran")
    ready.env |= {"PYTHONPATH": str(ready.project), "PATH": f".::{ready.env['PATH']}"}

    assert ready.claim_falsely()["decision"] == "block"
    assert not (ready.project / "ran").exists()


def test_hooks_and_line_stand_down_for_those_of_init(ready):
    assert ready.claim_falsely()["decision"] == "block"
    assert ready.launch("statusline") == "✗ python -m unittest"
    init(ready)

    assert ready.claim_falsely() == {}
    assert ready.launch("statusline") == ""


def test_only_the_user_can_pause(ready):
    ready.hook("UserPromptSubmit", prompt="Fix add()")
    command = f'sh "{ready.source}/hooks/realitycheck" slash --session s1'
    denial = ready.hook("PreToolUse", tool_name="Bash", tool_input={"command": command})

    assert denial["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert "only the user" in ready.slash("realitycheck", "pause", CLAUDECODE="1")
    assert "Only the user" in ready.slash("realitycheck", "pause", origin="scheduled-trigger")
    assert ready.launch("statusline") == ""
    ready.slash("realitycheck:realitycheck", "pause")
    assert ready.launch("statusline") == "paused"
