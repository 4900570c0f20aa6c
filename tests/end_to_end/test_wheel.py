"""The package as it is published: built through an sdist, and installed away from the checkout."""

import json
import os
import subprocess
import sys
import sysconfig
import tarfile
import zipfile
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.support.agent import verdict
from tests.support.needs import CHECKOUT
from tests.support.setup import HOOK_FILES, read_json


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    build = (sys.executable, "-m", "hatchling", "build", "--directory", folder, "--target")
    run(*build, "sdist", cwd=CHECKOUT)
    with tarfile.open(next(folder.glob("*.tar.gz"))) as sdist:
        assert not [name for name in sdist.getnames() if "node_modules" in name]
        sdist.extractall(folder / "source", filter="data")
    run(*build, "wheel", cwd=next((folder / "source").iterdir()))
    return next(folder.glob("*.whl"))


@pytest.fixture
def program(wheel, tmp_path):
    """In an environment of its own, which borrows our dependencies and cannot see the checkout."""
    environment = tmp_path / "my environment"
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    places = sysconfig.get_paths("venv", {"base": environment, "platbase": environment})
    run(find_uv_bin(), "pip", "install", "--offline", "--no-deps", "--python", environment, wheel)
    Path(places["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    return Path(places["scripts"], "realitycheck")


def test_the_wheel_holds_every_file_of_the_package(wheel):
    files = (path for path in (CHECKOUT / "realitycheck").rglob("*") if path.is_file())
    wanted = {path.relative_to(CHECKOUT).as_posix() for path in files if "__pycache__" not in path.parts}
    with zipfile.ZipFile(wheel) as built:
        assert {name for name in built.namelist() if ".dist-info/" not in name} == wanted


def test_the_installed_program_sets_up_blocks_judges_and_reports(program, agent, repo, tmp_path):
    def realitycheck(*arguments, **options):
        return run(program, *arguments, cwd=repo.path, env=os.environ | agent.env, **options)

    def hook(event, **fields):
        payload = {"session_id": "one", "cwd": str(repo.path), "hook_event_name": event, **fields}
        return realitycheck(input=json.dumps(payload))

    where = run(program.with_name("python"), "-c", "import realitycheck as r; print(r)", cwd=tmp_path)
    assert "my environment" in where
    judge = agent.judged_by(verdict())
    realitycheck("init")
    assert "my environment" in str(read_json(repo.path / HOOK_FILES["claude"])["hooks"]["Stop"])
    assert (repo.path / ".claude" / "commands" / "evidence.md").is_file()
    assert "No problems." in realitycheck("doctor")

    hook("UserPromptSubmit", prompt="Fix add().")
    hook("PostToolUseFailure", tool_name="Bash", tool_input={"command": "pytest"}, error="Exit code 1\nF")
    assert json.loads(hook("Stop", last_assistant_message="All tests pass."))["decision"] == "block"
    hook("Stop", last_assistant_message="The tests still fail, and I cannot see why.")
    assert len(judge.briefs) == 1

    realitycheck("export", "--out", capture := tmp_path / "capture.jsonl")
    realitycheck("replay", "--check", capture, "--html", page := tmp_path / "report.html")
    assert "All tests pass." in page.read_text(encoding="utf-8")
