import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support import plugin as support


@pytest.fixture
def new(source, repo, tmp_path):
    """The plugin on first use, with pip but no package to be had."""
    (empty := tmp_path / "no-wheels").mkdir()
    path = support.tools(tmp_path / "bin")
    return support.Plugin(source, tmp_path / "data", repo.path, PATH=path, **support.from_wheels(empty))


def add_uv(plugin, text):
    uv = Path(plugin.env["PATH"], "uv")
    uv.write_text(f"#!/bin/sh\n{text}\n")
    uv.chmod(0o755)
    return uv


def test_two_sessions_at_once_build_one_compiled_environment(built):
    [venv] = built.found("venv-*")
    log = built.found("build.log")[0].read_text()

    assert log.count(" pip install ") == 1
    assert "uv pip install" in log
    assert list(venv.glob("lib/*/site-packages/anthropic/__pycache__/__init__.*.pyc"))
    assert list(built.source.glob("realitycheck/gate/__pycache__/decide.*.pyc"))


def test_no_installer_runs_once_it_is_ready(ready, built):
    [log] = built.found("build.log")
    before = log.stat().st_mtime_ns

    assert ready.hook("SessionStart") == {}
    assert ready.claim_falsely()["decision"] == "block"
    assert log.stat().st_mtime_ns == before


def test_a_failed_build_is_explained_then_healed_by_pip_and_nothing_is_lost(new, wheels):
    assert "not judged yet" in new.hook("SessionStart")["systemMessage"]
    support.eventually(lambda: new.found("failed"))
    reply = new.claim_falsely()

    assert "decision" not in reply
    assert "No matching distribution" in reply["systemMessage"]
    assert str(new.found("build.log")[0]) in reply["systemMessage"]
    assert "failed" in new.launch("statusline")

    new.env |= support.from_wheels(wheels)
    new.hook("SessionStart", source="resume")
    support.eventually(lambda: new.found("ready") and not new.found("failed"))

    assert list(new.found("venv-*")[0].glob("lib/*/site-packages/anthropic/__pycache__/*.pyc"))
    assert "Fix add()" in new.slash("realitycheck")
    assert "✗ python -m unittest" in new.slash("evidence")
    assert new.hook("Stop", last_assistant_message="All tests pass.")["decision"] == "block"


def test_nothing_waits_for_a_build_and_a_killed_one_starts_again(new, wheels, built, tmp_path):
    new.env |= support.from_wheels(wheels)
    note = tmp_path / "builder"
    uv = add_uv(new, f"echo $PPID > '{note}'; exec /bin/sleep 600")
    new.hook("SessionStart")
    builder = int(support.eventually(lambda: note.exists() and note.read_text()))
    try:
        reply = new.claim_falsely()
        assert "decision" not in reply
        assert "setting" in reply["systemMessage"]
        assert "setting" in new.slash("evidence")
        assert "paused" in new.slash("realitycheck", "pause")
        server = subprocess.Popen(
            [new.source / "hooks" / "realitycheck", "mcp"],
            cwd=new.project,
            env=new.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        client = {"name": "test", "version": "1"}
        ask(server, "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        server.stdin.write(b'{"jsonrpc": "2.0", "method": "notifications/initialized"}\n')
        assert ask(server, "tools/list")["result"] == {"tools": []}
    finally:
        uv.unlink()
        uv.symlink_to(Path(built.env["PATH"], "uv"))
        os.killpg(builder, signal.SIGKILL)

    with server:
        new.hook("UserPromptSubmit", prompt="Go on")
        new.await_build()
        assert len(new.found("venv-*")) == 1
        assert json.loads(server.stdout.readline())["method"] == "notifications/tools/list_changed"
        assert "evidence" in [tool["name"] for tool in ask(server, "tools/list")["result"]["tools"]]
        server.stdin.close()
        assert server.wait(60) == 0


def ask(server, method, **params):
    server.stdin.write(
        json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() + b"\n"
    )
    server.stdin.flush()
    return json.loads(server.stdout.readline())


def test_a_data_folder_that_cannot_be_written_is_explained(new):
    new.data.mkdir()
    (new.data / "environments").write_text("in the way")

    assert "cannot set itself up" in new.claim_falsely()["systemMessage"]
