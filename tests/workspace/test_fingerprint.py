"""The fingerprint follows content, through whatever git does, and leaves the repository as it was."""

import os
import shutil
import sys

import pytest

from realitycheck.workspace import commits, files, scan
from tests.support.repo import BROKEN_ADD, FIXED_ADD, Repo
from tests.support.watcher import Watcher


def test_keeps_both_sides_of_an_edit_a_new_file_and_a_deletion(repo):
    watcher = Watcher(repo.path)
    repo.write("app.py", FIXED_ADD)
    repo.write("pkg/new.py", "x = 1\n")
    (repo.path / ".gitignore").unlink()
    watcher.after()
    assert watcher.edits == {
        "app.py": (BROKEN_ADD, FIXED_ADD),
        "pkg/new.py": (None, "x = 1\n"),
        ".gitignore": ("__pycache__/\n", None),
    }


def test_what_was_dirty_before_is_the_baseline(repo):
    repo.write("app.py", "mine\n")
    repo.write("notes.py", "mine too\n")
    watcher = Watcher(repo.path)
    repo.write("app.py", "the agent's\n")
    repo.commit()
    watcher.after()
    assert watcher.edits == {"app.py": ("mine\n", "the agent's\n")}


@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_a_commit_a_stash_and_an_undone_edit_leave_a_check_fresh(repo, autocrlf):
    repo.git("config", "core.autocrlf", autocrlf)
    fixed = FIXED_ADD.replace("\n", "\r\n") if autocrlf == "true" else FIXED_ADD
    watcher = Watcher(repo.path)
    repo.write("app.py", fixed)
    watcher.after("pytest")
    repo.git("stash")
    watcher.after()
    assert watcher.is_stale
    repo.git("stash", "pop")
    watcher.after()
    repo.commit()
    assert watcher.after() == {}
    repo.write("app.py", "broken\n")
    watcher.after()
    assert watcher.is_stale
    repo.git("checkout", "app.py")
    watcher.after()
    assert not watcher.is_stale


def test_work_committed_in_one_command_survives_an_amend_and_a_gc(repo):
    watcher = Watcher(repo.path)
    repo.write("app.py", FIXED_ADD)
    repo.git("commit", "-qam", "fix", "--amend")
    watcher.after()
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    assert watcher.after() == {}
    assert watcher.edits == {"app.py": (BROKEN_ADD, FIXED_ADD)}


def test_a_pruned_head_makes_checks_stale_and_breaks_nothing(repo):
    watcher = Watcher(repo.path)
    watcher.after("make test")
    repo.write("app.py", FIXED_ADD)
    repo.git("commit", "-qam", "fix", "--amend")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    watcher.after()
    assert watcher.edits == {}
    assert watcher.is_stale


def test_a_branch_switch_is_not_the_agents_work_but_makes_checks_stale(repo):
    repo.git("checkout", "-qb", "other")
    repo.write("theirs.py", "x = 1\n")
    repo.commit()
    repo.git("checkout", "-q", "main")
    watcher = Watcher(repo.path)
    watcher.after("pytest")
    repo.git("checkout", "-q", "other")
    repo.write("app.py", FIXED_ADD)
    repo.commit()
    watcher.after()
    assert list(watcher.edits) == ["app.py"]
    assert watcher.is_stale


def test_a_repository_with_no_commit(tmp_path):
    repo = Repo(tmp_path / "new")
    repo.write("a.py", "1\n")
    watcher = Watcher(repo.path)
    repo.write("a.py", "2\n")
    watcher.after()
    repo.commit()
    assert watcher.after() == {}
    assert watcher.edits == {"a.py": ("1\n", "2\n")}


def test_a_subfolder_sees_the_whole_repository(repo):
    repo.write("pkg/a.py", "1\n")
    watcher = Watcher(repo.path / "pkg")
    repo.write("app.py", FIXED_ADD)
    assert list(watcher.after()) == ["app.py"]


def test_a_linked_worktree_has_its_own_fingerprint_and_the_shared_ledger(repo, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    watcher = Watcher(tmp_path / "linked")
    repo.write("app.py", "elsewhere\n")
    assert watcher.after() == {}
    (tmp_path / "linked" / "app.py").write_bytes(FIXED_ADD.encode())
    assert list(watcher.after()) == ["app.py"]
    assert os.path.samefile(watcher.session.ledger.folder, repo.path / ".git" / "realitycheck")


@pytest.fixture
def submodule(repo, tmp_path):
    library = Repo(tmp_path / "library", {"lib.py": "1\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.path), "lib")
    repo.commit()
    return repo.path / "lib"


def test_an_edit_in_a_submodule_and_its_commit(repo, submodule):
    watcher = Watcher(repo.path)
    repo.write("lib/lib.py", "2\n")
    watcher.after()
    repo.git("-C", "lib", "commit", "-qam", "edit")
    repo.commit()
    assert watcher.after() == {}
    assert watcher.edits == {"lib/lib.py": ("1\n", "2\n")}


def test_a_submodule_edited_and_committed_in_one_command(repo, submodule):
    watcher = Watcher(repo.path)
    repo.write("lib/lib.py", "2\n")
    repo.git("-C", "lib", "commit", "-qam", "edit")
    repo.commit()
    watcher.after()
    assert watcher.edits == {"lib/lib.py": ("1\n", "2\n")}


def test_a_nested_repository_with_no_commit(repo):
    watcher = Watcher(repo.path)
    Repo(repo.path / "inner").write("a.py", "1\n")
    assert list(watcher.after()) == ["inner/a.py"]


def test_a_folder_that_is_no_repository_keeps_its_state_elsewhere(tmp_path):
    (tmp_path / "a.py").write_bytes(b"1\n")
    watcher = Watcher(tmp_path)
    (tmp_path / "a.py").write_bytes(b"2\n")
    watcher.after()
    assert watcher.edits == {"a.py": ("1\n", "2\n")}
    assert os.listdir(tmp_path) == ["a.py"]


def test_git_init_mid_session_changes_nothing(tmp_path):
    (tmp_path / "a.py").write_bytes(b"1\n")
    Watcher(tmp_path)
    Repo(tmp_path).commit()
    watcher = Watcher(tmp_path)
    assert [event.get("changes") for event in watcher.session.events()] == [None, None]


def test_a_plain_folder_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(scan, "MAX_PLAIN_FOLDER_ENTRIES", 3)
    for name in "abcd":
        (tmp_path / name).touch()
    assert "holds over 3 files" in Watcher(tmp_path).session.events()[0]["blind"]


def test_large_binary_and_secret_files_are_identified_but_not_copied(repo):
    watcher = Watcher(repo.path)
    repo.write("big.csv", "x" * (files.MAX_COPIED_BYTES + 1))
    repo.write("logo.png", b"\x89PNG\0\0")
    repo.write(".env", "COLOUR=mauve\n")
    reasons = {path: change["opaque"] for path, change in watcher.after().items()}
    assert reasons == {"big.csv": "large", "logo.png": "binary", ".env": "secret"}
    assert dict(watcher.session.contents) == {}


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_a_link_is_its_target_name_never_the_content(repo, tmp_path):
    (tmp_path / "private").write_text("private words")
    watcher = Watcher(repo.path)
    (repo.path / "link").symlink_to(tmp_path / "private")
    watcher.after()
    assert watcher.edits == {"link": (None, str(tmp_path / "private"))}


def test_nothing_of_the_users_repository_is_written(repo):
    def git_files():
        found = (file for file in (repo.path / ".git").rglob("*") if file.is_file())
        return {f: (f.stat().st_mtime_ns, f.read_bytes()) for f in found if "realitycheck" not in f.parts}

    os.utime(repo.path / "test_app.py", (1, 1))  # tempts git status to refresh the index
    (repo.path / ".git" / "index.lock").touch()
    before = git_files()
    watcher = Watcher(repo.path)
    repo.write("app.py", FIXED_ADD)
    assert list(watcher.after()) == ["app.py"]
    assert git_files() == before
    assert repo.git("status", "--porcelain") == " M app.py\n"


def test_the_callers_git_variables_do_not_redirect_us(repo, tmp_path, monkeypatch):
    other = Repo(tmp_path / "other", {"x": "x"})
    monkeypatch.setenv("GIT_DIR", str(other.path / ".git"))
    watcher = Watcher(repo.path)
    repo.write("app.py", FIXED_ADD)
    watcher.after()
    assert watcher.edits == {"app.py": (BROKEN_ADD, FIXED_ADD)}


def test_a_file_that_becomes_a_folder(repo):
    watcher = Watcher(repo.path)
    (repo.path / "app.py").unlink()
    repo.write("app.py/inner.py", "1\n")
    watcher.after()
    assert watcher.edits == {"app.py": (BROKEN_ADD, None), "app.py/inner.py": (None, "1\n")}
    shutil.rmtree(repo.path / "app.py")
    repo.git("checkout", "app.py")
    watcher.after()
    assert watcher.edits == {}


@pytest.mark.parametrize(("original", "fetches"), [(BROKEN_ADD, False), ("not what was committed\n", True)])
def test_the_hosts_copy_stands_in_for_the_committed_side_only_if_it_is_the_same(
    repo, monkeypatch, original, fetches
):
    watcher, real_blobs, asked = Watcher(repo.path), commits.blobs, []
    monkeypatch.setattr(commits, "blobs", lambda *arguments: asked.append(1) or real_blobs(*arguments))
    path = repo.write("app.py", FIXED_ADD).resolve().as_posix()
    watcher.session.record({"kind": "edit", "paths": [path], "original": original})
    assert watcher.edits == {"app.py": (BROKEN_ADD, FIXED_ADD)}
    assert bool(asked) == fetches


@pytest.mark.parametrize("size", [0, 10, 500_000])
def test_a_content_id_is_the_one_that_git_gives(repo, size):
    repo.write("data", "x" * size)
    assert files.blob_id(b"x" * size, "sha1") == repo.git("hash-object", "data").strip()
