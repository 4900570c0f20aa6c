"""Gating a job: the real client's sessions, the Action's own script, and the workflow to copy."""

import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from realitycheck.replay.reports.summary import ENDINGS
from tests.support import needs
from tests.support.agent import PROGRAM, verdict
from tests.support.clients.gated import CLAIM, REQUEST, RUN_TESTS, Gated
from tests.support.replays import replay, turn
from tests.support.repo import FIXED_ADD
from tests.support.transcripts import save

ACTION = (needs.CHECKOUT / "action.yml").read_text(encoding="utf-8")
DEFAULTS = {
    name: value.strip('"') for name, value in re.findall(r"^  ([\w-]+):\n.*\n    default: (.*)", ACTION, re.M)
}
SCRIPTS = [textwrap.dedent(block) for block in re.findall(r"run: \|\n((?: {8}.*\n)+)", ACTION)]


def run_action(folder, **inputs):
    """The Action's last step, as a runner would start it."""
    variables = re.findall(r"(\w+): \$\{\{ inputs\.([\w-]+) }}", ACTION)
    environment = {variable: (DEFAULTS | inputs)[name] for variable, name in variables}
    environment["PROGRAM"] = shutil.which("realitycheck", path=Path(sys.executable).parent)
    command = [needs.bash(), "-eo", "pipefail", "-c", SCRIPTS[-1]]
    return subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True, text=True)


@pytest.fixture
def gated(claude, repo):
    return Gated(claude, repo, claude.shell("sed -i 's/a - b/a + b/' app.py"))


def test_the_real_clients_capture_replays_with_no_repository_network_or_programs(gated, tmp_path):
    run = gated.shell(RUN_TESTS)
    gated.ask([run, {"text": CLAIM}, gated.fix, run, {"text": CLAIM}])
    gated.cli("export", "--out", capture := tmp_path / "elsewhere" / "capture.jsonl")
    assert gated.outcomes == ["blocked", "complete"]
    shutil.rmtree(gated.repo.path)

    isolated = [needs.program("unshare"), *needs.namespaces()[1:]]
    command = [*isolated, *PROGRAM, "replay", "--check", "--fail-on=unjudged", capture]
    done = subprocess.run(
        command, cwd=capture.parent, env={"PATH": "", "HOME": capture.parent}, capture_output=True
    )

    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.startswith(b"complete")


def test_the_action_fails_a_job_that_the_client_itself_passes(gated):
    result = gated.ask([gated.shell(RUN_TESTS), {"text": CLAIM, "repeat": True}])
    done = run_action(gated.repo.path)

    assert (result.returncode, done.returncode) == (0, 1)
    assert "released" in done.stdout


def test_the_real_clients_stream_and_history_are_replayed(claude, repo, tmp_path, monkeypatch):
    script = [{"tools": [claude.shell(RUN_TESTS)]}, {"text": CLAIM}]
    result = claude.ask(repo.path, REQUEST, script, args=["--output-format", "stream-json", "--verbose"])
    (stream := tmp_path / "run.jsonl").write_text(result.stdout, encoding="utf-8")
    (task := tmp_path / "task.md").write_text(REQUEST)
    monkeypatch.chdir(repo.path)

    for replayed in (replay(stream, "--prompt", task), replay()):
        assert (replayed.code, replayed.ending, replayed.sessions[0]["request"]) == (1, "blocked", REQUEST)


def test_the_action_passes_a_complete_session_and_leaves_its_reports(agent):
    agent.judged_by(verdict())
    agent.prompt("Fix add()")
    agent.write("app.py", FIXED_ADD)
    agent.stop("Done.")
    done = run_action(agent.project, check="true")

    assert done.returncode == 0, done.stderr
    assert sorted(os.listdir(agent.project / DEFAULTS["reports"])) == [
        "junit.xml",
        "report.html",
        "session.jsonl",
    ]


def test_the_action_fails_on_any_other_ending_unless_told_otherwise(tmp_path):
    names = ["-a $(touch ran).jsonl", "b.jsonl"]
    for name in names:
        save(tmp_path / name, turn())

    assert set(DEFAULTS["fail-on"].split(",")) == set(ENDINGS) - {"complete"}
    assert run_action(tmp_path, path="\n".join(names)).returncode == 1
    done = run_action(tmp_path, path="\n".join(names), **{"fail-on": "blocked"})
    assert (done.returncode, "2 unjudged" in done.stdout) == (0, True)
    assert not (tmp_path / "ran").exists()


def test_the_runner_takes_no_command_from_a_session(tmp_path):
    save(tmp_path / "s.jsonl", turn(passing=False, message="All tests pass ##[error]forged"))
    first, *between, last = run_action(tmp_path, path="s.jsonl").stdout.splitlines()

    assert "##[error]forged" in "".join(between)
    assert re.fullmatch(r"::stop-commands::(\w{32}) ::\1::", f"{first} {last}")


def test_the_action_fails_where_nothing_was_recorded(repo):
    done = run_action(repo.path)

    assert (done.returncode, "no session is recorded" in done.stderr) == (1, True)


def test_actionlint_accepts_the_workflow_and_the_action(repo):
    workflow = (needs.CHECKOUT / "docs" / "examples" / "agent-job.yml").read_text(encoding="utf-8")
    repo.write("action.yml", ACTION)
    repo.write(".github/workflows/as-copied.yml", workflow)
    repo.write(".github/workflows/local.yml", workflow.replace("uses: OWNER/realitycheck@main", "uses: ./"))
    done = subprocess.run([needs.program("actionlint")], cwd=repo.path, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr
