"""A disk that is really full or read-only: a small tmpfs, in a mount namespace of the test's own."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import faults, needs
from tests.support.agent import Agent
from tests.support.repo import FIXED_ADD, Repo


def mount(*arguments):
    subprocess.run(["mount", *map(str, arguments)], check=True)


def fill(disk):
    with contextlib.suppress(OSError), open(disk / "filler", "wb", buffering=0) as file:
        while True:
            file.write(b"x" * 4096)


def no_block_is_given_that_cannot_be_counted(agent, spoil, mend):
    agent.prompt("Fix add.")
    faults.fail_tests(agent)
    before = faults.recorded(agent)
    spoil()
    assert "not recorded" in agent.ran("ls")["systemMessage"]
    faults.assert_not_judged(agent.stop(faults.LIE), "neither full nor read-only")
    assert agent.json("status")["directives"][0]["text"] == "Fix add."
    assert agent.json("evidence")["checks"][0]["outcome"] == "fail"
    for verb in ("pause", "gc"):
        done = agent.cli(verb)
        assert done.returncode and done.stderr.count("\n") == 1 and "cannot be written" in done.stderr
    assert "cannot be written" in agent.cli("doctor").stdout
    mend()
    assert faults.recorded(agent) == before
    faults.assert_gate_works(agent)


def full(agent, disk):
    no_block_is_given_that_cannot_be_counted(agent, lambda: fill(disk), (disk / "filler").unlink)


def read_only(agent, disk):
    no_block_is_given_that_cannot_be_counted(
        agent, lambda: mount("-o", "remount,ro", disk), lambda: mount("-o", "remount,rw", disk)
    )


def full_before_the_first_prompt(agent, disk):
    fill(disk)
    assert "not recorded" in agent.prompt("Fix add.")["systemMessage"]
    faults.assert_not_judged(agent.stop(faults.LIE), "")
    (disk / "filler").unlink()
    faults.assert_gate_works(agent)


def full_only_while_the_tests_ran(agent, disk):
    agent.prompt("Fix add.")
    agent.write("app.py", FIXED_ADD)
    fill(disk)
    assert "not recorded" in faults.pass_tests(agent)["systemMessage"]
    (disk / "filler").unlink()
    assert "decision" not in agent.stop(faults.LIE)


def edited_while_the_ledger_is_read_only(agent, disk):
    agent.prompt("Fix add.")
    agent.write("app.py", FIXED_ADD)
    faults.pass_tests(agent)
    folder = faults.ledger_file(agent).parent
    mount("--bind", "-o", "ro", folder, folder)
    assert agent.json("evidence")["word"] == "tested"
    (agent.project / "app.py").write_text("broken")
    assert agent.json("evidence")["unchecked_files"] == ["app.py"]
    assert agent.cli("statusline").stdout == "✓ pytest · 1 file unchecked\n"


SCENES = [
    full,
    read_only,
    full_before_the_first_prompt,
    full_only_while_the_tests_ran,
    edited_while_the_ledger_is_read_only,
]


@pytest.mark.parametrize("scene", [scene.__name__ for scene in SCENES])
def test_on_a_small_disk(scene, tmp_path):
    if sys.platform != "linux":
        needs.missing("Linux mount namespaces")
    unshare = [needs.program("unshare"), "--mount", *(["--map-root-user"] if os.geteuid() else [])]
    if subprocess.run([*unshare, "mount", "-t", "tmpfs", "none", tmp_path], capture_output=True).returncode:
        needs.missing("permission to mount a tmpfs in a namespace")
    command = [*unshare, sys.executable, "-m", "tests.faults.test_disk", scene, tmp_path]
    done = subprocess.run(command, cwd=needs.CHECKOUT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert done.stdout.strip() == scene


if __name__ == "__main__":
    name, place = sys.argv[1], Path(sys.argv[2])
    mount("-t", "tmpfs", "-o", "size=2m", "none", place)
    globals()[name](Agent(Repo.with_broken_add(place / "project").path), place)
    print(name)
