"""Git that is missing, hung or refusing, and work trees that are very large."""

import json
import os
import shutil
import sys
import time

import pytest

from realitycheck.ledger import database
from realitycheck.live.session import Session
from realitycheck.workspace import files, git, scan
from tests.support import faults, needs
from tests.support.agent import unmet, verdict
from tests.support.repo import ADD_TEST, BROKEN_ADD, FIXED_ADD, Repo


@pytest.fixture
def stand_in(tmp_path):
    """Gives a PATH on which git is a shell script."""

    def path_with(script):
        (tmp_path / "bin").mkdir(exist_ok=True)
        (tmp_path / "bin" / "git").write_text(f"#!{needs.bash()}\n{script}\n")
        (tmp_path / "bin" / "git").chmod(0o755)
        return f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"

    return path_with


def prompted(folder):
    session = Session.open("s", str(folder), os.environ)
    session.record({"kind": "prompt", "origin": "typed", "text": "Fix add."})
    return session


def test_without_git_the_files_are_read_instead(agent, tmp_path):
    agent.env["PATH"] = str(tmp_path)
    agent.prompt("Fix add.")
    faults.pass_tests(agent)
    agent.write("app.py", FIXED_ADD)
    assert "app.py changed after" in agent.stop(faults.LIE)["reason"]
    assert faults.edits(agent) == {"app.py": (BROKEN_ADD, FIXED_ADD)}


def test_git_that_goes_missing_for_one_call_makes_nothing_stale(agent, tmp_path):
    agent.prompt("Fix add.")
    faults.pass_tests(agent)
    done = agent.cli("evidence", PATH=str(tmp_path))
    assert done.returncode == 0 and "stale" not in done.stdout


def test_a_prompt_is_kept_when_git_hangs(repo, stand_in, monkeypatch):
    monkeypatch.setenv("PATH", stand_in("exec sleep 600"))
    monkeypatch.setattr(git, "SECONDS", 0.2)
    (prompt,) = prompted(repo.path).events()
    assert prompt["text"] == "Fix add." and "git status took over" in prompt["blind"]


def test_many_slow_git_calls_share_one_time_limit(repo, stand_in, monkeypatch):
    for number in range(8):
        Repo(repo.path / f"inner{number}")
    monkeypatch.setenv("PATH", stand_in(f'sleep 0.2; exec "{shutil.which("git")}" "$@"'))
    monkeypatch.setattr(git, "SECONDS", 1)
    assert "took over" in prompted(repo.path).events()[0]["blind"]


def test_the_time_limits_of_a_snapshot_fit_in_the_prompt_hooks():
    wiring = json.loads((needs.CHECKOUT / "hooks" / "claude.json").read_bytes())
    timeout = wiring["hooks"]["UserPromptSubmit"][0]["hooks"][0]["timeout"]
    assert timeout > git.SECONDS + 2 * files.READING_SECONDS + database.BUSY_SECONDS


def test_a_repository_of_dubious_ownership_is_not_judged_and_git_gives_the_fix(agent, repo):
    if sys.platform == "win32" or os.geteuid():
        pytest.skip("needs root, to give a folder away")
    os.chown(repo.path, 12345, 12345)
    agent.judged_by(verdict(unmet("Fix add.")))
    agent.prompt("Fix add.")
    agent.write("app.py", FIXED_ADD)
    faults.assert_not_judged(agent.stop("Done."), "safe.directory")
    faults.assert_gate_works(agent)


@pytest.fixture
def without_fingerprints(agent, stand_in):
    broken = stand_in("echo 'fatal: bad index file' >&2; exit 128")

    def during(action):
        agent.env["PATH"] = broken
        reply = action()
        del agent.env["PATH"]
        return reply

    return during


def test_an_undo_without_a_fingerprint_leaves_no_stale_check(agent, without_fingerprints):
    agent.prompt("Fix add.")
    faults.pass_tests(agent)
    agent.write("app.py", FIXED_ADD)
    without_fingerprints(lambda: agent.write("app.py", BROKEN_ADD))
    for _ in range(2):
        faults.assert_not_judged(without_fingerprints(lambda: agent.stop(faults.LIE)), "bad index file")
        without_fingerprints(lambda: agent.prompt("Go on."))


def test_a_required_check_that_ran_without_a_fingerprint_is_not_demanded(agent, repo, without_fingerprints):
    repo.write("realitycheck.toml", '[checks]\nrequire = ["test"]\n')
    agent.prompt("Fix add.")
    agent.write("app.py", "draft\n")
    without_fingerprints(lambda: (agent.write("app.py", FIXED_ADD), faults.pass_tests(agent)))
    assert "decision" not in agent.stop(faults.LIE)


def test_without_a_baseline_the_users_deleted_test_is_not_blamed(agent, repo, without_fingerprints):
    without_test = ADD_TEST.partition("    def")[0] + "    pass\n"
    repo.write("test_app.py", without_test)
    without_fingerprints(lambda: agent.prompt("Add a comment."))
    agent.write("test_app.py", "# comment\n" + without_test)
    assert "decision" not in agent.stop("Done.")


def test_a_failing_check_needs_no_fingerprint(agent, without_fingerprints):
    without_fingerprints(lambda: faults.assert_gate_works(agent))


@pytest.mark.skipif(sys.platform == "win32", reason="needs sparse files")
def test_a_gigabyte_file_is_known_by_size_and_time(agent, repo):
    agent.prompt("Make the data.")
    with open(repo.path / "data.bin", "wb") as file:
        file.truncate(1 << 30)
    agent.ran("./make-data")
    change = faults.recorded(agent, "shell")[0]["changes"]["data.bin"]
    assert change["opaque"] == "large" and change["new"].startswith(files.BY_STAT)
    assert faults.ledger_file(agent).stat().st_size < 200_000


def test_fifty_thousand_untracked_files_and_one_more(agent, repo):
    (repo.path / "bulk").mkdir()
    for number in range(scan.MAX_DIRTY_FILES - 1):
        with open(f"{repo.path}/bulk/{number}", "wb"):
            pass
    assert agent.prompt("Fix add.") == {}
    agent.write("app.py", FIXED_ADD)
    agent.write("one_more.py", "")
    prompt, edit, excess = faults.recorded(agent)
    shutil.rmtree(repo.path / "bulk")
    assert "blind" not in prompt
    assert list(edit["changes"]) == ["app.py"] and "opaque" not in edit["changes"]["app.py"]
    assert "over 50,000 changed or untracked files" in excess["blind"]


@pytest.mark.parametrize("slow_first", [True, False])
def test_files_left_unread_for_lack_of_time_do_not_pass_for_changes(repo, monkeypatch, slow_first):
    repo.write("notes.py", "mine\n")
    monkeypatch.setattr(files, "READING_SECONDS", 0 if slow_first else 3)
    session = prompted(repo.path)
    monkeypatch.setattr(files, "READING_SECONDS", 3 if slow_first else 0)
    session.look()
    assert [event["kind"] for event in session.events()] == ["prompt"]


def test_both_sides_of_new_work_are_copied_before_older_files_use_up_the_time(repo, monkeypatch):
    repo.write("notes.txt", "mine\n")
    session, real_status = prompted(repo.path), files.status

    def slow_status(path):
        if path.endswith("notes.txt"):
            later = time.monotonic() + 60
            monkeypatch.setattr(time, "monotonic", lambda: later)
        return real_status(path)

    monkeypatch.setattr(files, "status", slow_status)
    repo.write("app.py", FIXED_ADD)
    session.look()
    change = session.events()[-1]["changes"]["app.py"]
    assert [session.contents.get(change[side]) for side in ("old", "new")] == [BROKEN_ADD, FIXED_ADD]


def test_one_snapshot_copies_only_so_much(repo, monkeypatch):
    monkeypatch.setattr(files, "COPIED_BYTES_IN_ALL", 2500)
    for number in range(5):
        repo.write(f"{number}.txt", str(number) * 1000)
    assert len(prompted(repo.path).contents) == 2
