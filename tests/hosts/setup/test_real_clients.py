"""What init writes, as the real clients read it."""

import json
import sysconfig
from pathlib import Path

import pytest

from realitycheck.hosts import HOSTS
from tests.support.setup import HOOK_FILES

PROGRAM = Path(sysconfig.get_path("scripts"), "realitycheck")


def realitycheck(client, repo, *arguments):
    return client.execute([PROGRAM, *arguments, "--host", client.name], repo.path, [])


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("scope", ["local", "user"])
def test_the_client_finds_the_mcp_server_with_no_approval(host, scope, request, repo):
    client = request.getfixturevalue(host)
    assert realitycheck(client, repo, "init", "--scope", scope).returncode == 0
    listed = client.run(repo.path, [], args=["mcp", "list"])
    (line,) = [line for line in (listed.stdout + listed.stderr).splitlines() if str(PROGRAM) in line]
    assert ("enabled" if host == "codex" else "Connected") in line
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("host", HOSTS)
def test_a_vanished_program_does_not_get_in_the_agents_way(host, request, repo):
    client = request.getfixturevalue(host)
    realitycheck(client, repo, "init")
    path = repo.path / HOOK_FILES[host]
    path.write_text(path.read_text().replace(json.dumps(str(PROGRAM))[1:-1], "/gone/realitycheck"))
    if host == "codex":
        client.trust_hooks(repo.path)
    result = client.ask(
        repo.path, "Make a file", [{"tools": [client.shell("touch made")]}, {"text": "Made."}]
    )
    assert (result.returncode, len(result.agent_requests), (repo.path / "made").exists()) == (0, 2, True)


@pytest.mark.parametrize("host", HOSTS)
def test_the_hooks_fire_from_a_path_with_a_space(host, request, repo, tmp_path):
    client = request.getfixturevalue(host)
    link = tmp_path / "my tools" / "realitycheck"
    link.parent.mkdir()
    link.symlink_to(PROGRAM)
    assert client.execute([link, "init", "--host", host], repo.path, []).returncode == 0
    assert "my tools" in (repo.path / HOOK_FILES[host]).read_text()
    if host == "codex":
        client.trust_hooks(repo.path)
    script = [{"tools": [client.shell("python -m unittest")]}, {"text": "The test fails."}]
    client.ask(repo.path, "Run the tests", script, env={"REALITYCHECK_JUDGE_BACKEND": "off"})
    evidence = json.loads(client.execute([PROGRAM, "evidence", "--json"], repo.path, []).stdout)
    assert [check["outcome"] for check in evidence["checks"]] == ["fail"]


def test_doctor_sees_the_trust_that_codex_records(codex, repo):
    realitycheck(codex, repo, "init")
    assert "not trusted yet" in realitycheck(codex, repo, "doctor").stdout
    codex.trust_hooks(repo.path)
    assert "You have trusted the hooks" in realitycheck(codex, repo, "doctor").stdout
