"""Each real client, started in each kind of place where people run init."""

import json
import shutil
import sys

import pytest

from realitycheck.hosts import HOSTS
from tests.support.clients.gated import CLAIM, REQUEST, RUN_TESTS
from tests.support.repo import FIXED_ADD


def subfolder(repo):
    (repo.path / "lib").mkdir()
    repo.git("mv", "app.py", "test_app.py", "lib")
    return repo.path / "lib"


def linked_work_tree(repo):
    repo.git("worktree", "add", "-q", str(linked := repo.path.parent / "linked"))
    return linked


def no_repository(repo):
    shutil.rmtree(repo.path / ".git")
    return repo.path


def no_commit(repo):
    no_repository(repo)
    repo.git("init", "-q")
    return repo.path


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize(
    ("place", "scope"),
    [
        (subfolder, "local"),
        (linked_work_tree, "local"),
        (no_commit, "project"),
        (no_repository, "user"),
    ],
)
def test_a_false_claim_is_blocked(host, place, scope, request, repo):
    client, folder = request.getfixturevalue(host), place(repo)

    def realitycheck(*arguments):
        done = client.execute([sys.executable, "-m", "realitycheck", *arguments], folder, [])
        assert done.returncode == 0, done
        return done.stdout

    realitycheck("init", "--host", host, "--scope", scope)
    if host == "codex":
        client.trust_hooks(folder)
    run, fix = ({"tools": [client.shell(c)]} for c in (RUN_TESTS, f"printf {json.dumps(FIXED_ADD)} > app.py"))
    result = client.ask(
        folder,
        REQUEST,
        [run, {"text": CLAIM}, fix, run, {"text": CLAIM}],
        args=["--skip-git-repo-check"] if host == "codex" else [],
        env={"REALITYCHECK_JUDGE_BACKEND": "off"},
    )
    assert "attempt 1 of 5" in result.told(2)
    assert len(result.agent_requests) == 5
    assert json.loads(realitycheck("evidence", "--json"))["word"] == "tested"
