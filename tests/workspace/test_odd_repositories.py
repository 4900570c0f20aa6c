"""Repositories in unusual states, and files that git does not report."""

import os
import subprocess
import sys

import pytest

from realitycheck.live.snapshot import read_snapshot
from tests.support import faults, needs
from tests.support.agent import Agent, verdict
from tests.support.repo import ADD_TEST, BROKEN_ADD, FIXED_ADD, Repo
from tests.support.watcher import Watcher


@pytest.fixture
def diverged(repo):
    """On the branch "other", app.py conflicts with main's and the test is gone."""
    repo.git("checkout", "-qb", "other")
    repo.write("app.py", "theirs\n")
    repo.write("test_app.py", "# gone\n")
    repo.commit()
    repo.git("checkout", "-q", "main")
    repo.write("app.py", "ours\n")
    repo.write("mine.py", "x = 1\n")
    repo.commit()
    return repo


@pytest.mark.parametrize("verb", ["merge", "rebase"])
def test_of_a_conflict_only_the_resolution_is_the_agents(diverged, verb):
    watcher = Watcher(diverged.path)
    assert subprocess.run(["git", verb, "other"], cwd=diverged.path, capture_output=True).returncode
    before = faults.users_git_files(diverged.path)
    watcher.after(f"git {verb} other")
    assert faults.users_git_files(diverged.path) == before
    assert watcher.edits == {}
    diverged.write("app.py", "both\n")
    watcher.after()
    diverged.git("add", "app.py")
    diverged.git("-c", "core.editor=true", verb, "--continue")
    assert watcher.after() == {}
    assert {name: after for name, (_, after) in watcher.edits.items()} == {"app.py": "both\n"}


def test_a_rebase_keeps_the_agents_work_and_makes_checks_stale(repo):
    repo.git("checkout", "-qb", "upstream")
    repo.write("theirs.py", "x = 1\n")
    repo.commit()
    repo.git("checkout", "-q", "main")
    watcher = Watcher(repo.path)
    repo.write("app.py", FIXED_ADD)
    repo.commit()
    watcher.after("pytest")
    repo.git("rebase", "-q", "upstream")
    repo.git("gc", "-q", "--prune=now")
    assert list(watcher.after()) == ["theirs.py"]
    assert watcher.edits == {"app.py": (BROKEN_ADD, FIXED_ADD)}
    assert watcher.is_stale


def test_a_sparse_checkout_deletes_nothing(repo):
    repo.write("near/a.py", "1\n")
    repo.write("far/test_b.py", ADD_TEST)
    repo.commit()
    watcher = Watcher(repo.path)
    repo.git("sparse-checkout", "set", "--sparse-index", "near")
    assert watcher.after() == {}
    repo.write("near/a.py", "2\n")
    watcher.after()
    assert watcher.edits == {"near/a.py": ("1\n", "2\n")}


def test_lfs_files_are_compared_without_adding_to_the_users_objects(repo):
    needs.program("git-lfs")
    repo.git("lfs", "install", "--local")
    repo.git("lfs", "track", "*.bin")
    repo.write("model.bin", b"\0first")
    repo.commit()
    watcher = Watcher(repo.path)
    before = faults.users_git_files(repo.path)
    os.utime(repo.path / "model.bin", (1, 1))
    assert watcher.after() == {}
    repo.write("model.bin", b"\0other")
    assert watcher.after()["model.bin"]["opaque"] == "binary"
    assert faults.users_git_files(repo.path) == before
    repo.commit()
    assert watcher.after() == {}


@pytest.mark.parametrize("has_commit", [True, False])
def test_a_sha256_repository(tmp_path, monkeypatch, has_commit):
    monkeypatch.setenv("GIT_DEFAULT_HASH", "sha256")
    repo = Repo(tmp_path / "project", {"a.py": "0\n"} if has_commit else None)
    repo.write("a.py", "1\n")
    repo.write("pkg/b.py", "b\n")
    watcher = Watcher(repo.path)
    repo.commit()
    assert watcher.after() == {}
    repo.write("a.py", "2\n")
    assert len(watcher.after()["a.py"]["new"]) == 64
    assert watcher.edits == {"a.py": ("1\n", "2\n")}
    read = [read_snapshot(watcher.session, watcher.evidence, path) for path in ("pkg/b.py", "pkg", ".", "no")]
    assert read == ["b\n", "pkg/b.py\n", "a.py\npkg/\n", None]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that allows any name")
def test_odd_file_names_in_an_oddly_named_folder(tmp_path):
    names = ["a b.py", "line\nbreak.py", 'q"uote.py', "-rf", ":(top)*", "back\\slash", "日本.py", "\udcff.py"]
    repo = Repo(tmp_path / "caf\udce9", dict.fromkeys(names, "1\n"))
    watcher = Watcher(repo.path)
    for name in names:
        repo.write(name, "2\n")
    os.mkfifo(repo.path / "pipe")
    (repo.path / "loop").symlink_to("loop")
    watcher.after()
    assert watcher.edits == {**dict.fromkeys(names, ("1\n", "2\n")), "loop": (None, "loop")}


def test_odd_file_names_reach_the_judge(agent):
    judge = agent.judged_by(verdict())
    agent.prompt("Write the files.")
    (agent.project / ("\udcff.py" if sys.platform == "linux" else "é.py")).write_text("odd = 1\n")
    agent.ran("./make.sh")
    assert "complete" in agent.stop("Done.")["systemMessage"]
    assert "+odd = 1" in judge.briefs[0]


def test_a_file_that_is_staged_as_deleted_but_still_there_has_not_changed(repo):
    watcher = Watcher(repo.path)
    repo.git("rm", "-q", "--cached", "test_app.py")
    assert watcher.after() == {}
    (repo.path / ".git" / "info" / "exclude").write_text("test_app.py\n")
    assert watcher.after() == {}
    repo.commit()
    assert watcher.after() == {}


def test_a_dirty_file_that_becomes_ignored_is_not_deleted(repo):
    watcher = Watcher(repo.path)
    repo.write("test_new.py", ADD_TEST)
    watcher.after()
    repo.write(".gitignore", "test_new.py\n")
    assert list(watcher.after()) == [".gitignore"]
    assert watcher.edits["test_new.py"] == (None, ADD_TEST)


def test_an_edit_that_git_is_then_told_to_overlook_is_not_undone(repo):
    watcher = Watcher(repo.path)
    repo.write("app.py", FIXED_ADD)
    watcher.after()
    repo.git("update-index", "--assume-unchanged", "app.py")
    assert watcher.after() == {}
    repo.write("app.py", BROKEN_ADD)
    watcher.after()
    assert watcher.edits == {}


def edit(agent, name, text, **response):
    file = agent.project / name
    response = response or ({"originalFile": file.read_text()} if file.exists() else {"type": "create"})
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(text.encode())
    assert agent.tool("Write", {"file_path": str(file)}, tool_response=response, duration_ms=1) == {}


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_to_an_overlooked_file_starts_from_what_the_user_had_in_it(agent, repo, flag):
    repo.git("update-index", flag, "app.py")
    repo.write("app.py", "the user's\n")
    agent.prompt("Fix add.")
    edit(agent, "app.py", FIXED_ADD)
    assert faults.edits(agent) == {"app.py": ("the user's\n", FIXED_ADD)}


def test_ignored_source_that_the_agent_edits_reaches_the_judge_but_a_secrets_file_does_not(repo):
    repo.write(".gitignore", "local/\n.env\n")
    repo.write("local/old.py", "before = 1\n")
    repo.write("local/untouched.py", "private = 1\n")
    repo.write(".env", "COLOUR=mauve\n")
    agent = Agent(repo.path)
    judge = agent.judged_by(verdict())
    agent.prompt("Change the local settings.")
    edit(agent, "local/old.py", "after = 1\n")
    edit(agent, "local/new.py", "fresh = 1\n")
    edit(agent, ".env", "COLOUR=taupe\n")
    agent.run("echo 'more = 1' >> local/new.py")
    agent.stop("Done.")
    assert all(line in judge.briefs[0] for line in ("-before = 1", "+after = 1", "+fresh = 1", "+more = 1"))
    stored = judge.briefs[0] + str(faults.recorded(agent)) + str(faults.edits(agent))
    assert not any(word in stored for word in ("mauve", "taupe", "private = 1"))


def test_an_edit_that_changed_nothing_is_no_change(agent, repo):
    agent.prompt("Fix add.")
    edit(agent, "app.py", BROKEN_ADD, originalFile="as the host normalised it")
    agent.tool("Write", {"file_path": str(repo.path / "never_written.py")})
    edit(agent, ".git/description", "not part of the work tree")
    assert faults.edits(agent) == {}


def test_with_no_baseline_an_edit_starts_from_what_the_host_says_it_replaced(agent, repo):
    repo.write("app.py", "the user's\n")
    edit(agent, "app.py", FIXED_ADD)
    assert faults.edits(agent) == {"app.py": ("the user's\n", FIXED_ADD)}
