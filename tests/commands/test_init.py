"""init, and uninstall as its inverse."""

import json
import os
import sys
import sysconfig
import tomllib

import pytest

from realitycheck.hosts import HOSTS
from realitycheck.hosts.claude import install as claude_install
from realitycheck.hosts.claude.overlap import init_hooks_present
from realitycheck.hosts.setup.site import SCOPES
from tests.support.setup import HOOK_FILES, contents, read_json, runner

LOCAL = HOOK_FILES["claude"]
THEIR_HOOK = {"type": "command", "command": "/opt/realitycheck/notify.sh"}
THEIRS = {"zeta": 1, "hooks": {"SessionStart": [{"hooks": [THEIR_HOOK]}]}, "alpha": "é"}
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links and modes")


@pytest.fixture
def run(repo, monkeypatch, capsys):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    return runner(repo, monkeypatch, capsys)


def stop_commands(path):
    groups = read_json(path).get("hooks", {}).get("Stop", [])
    return [handler["command"] for group in groups for handler in group["hooks"]]


@pytest.mark.parametrize("scope", SCOPES)
@pytest.mark.parametrize("host", HOSTS)
def test_a_second_init_changes_nothing_and_uninstall_restores_every_byte(run, repo, home, host, scope):
    for folder in (repo.path, home):
        for name in (*HOOK_FILES.values(), ".claude/settings.json", ".mcp.json", ".claude.json"):
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(json.dumps(THEIRS, indent=4).replace("\n", "\r\n").encode())
        (folder / ".codex/config.toml").write_text('# mine\nmodel = "x"  # why\n')
    before = contents(repo.path, home)
    assert run("init", "--host", host, "--scope", scope).code == 0
    installed = contents(repo.path, home)
    assert installed != before
    assert "already" in run("init", "--host", host, "--scope", scope).out
    assert contents(repo.path, home) == installed
    assert run("uninstall", "--host", host).code == 0
    assert contents(repo.path, home) == before


@pytest.mark.parametrize("host", HOSTS)
def test_a_local_init_uses_the_absolute_path_and_is_unseen_by_git(run, repo, host):
    before = set(repo.path.iterdir())
    run("init", "--host", host)
    command = read_json(repo.path / HOOK_FILES[host])["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    assert sysconfig.get_path("scripts").replace(os.sep, "/") in command
    assert repo.git("status", "--porcelain") == ""
    run("uninstall", "--host", host)
    assert set(repo.path.iterdir()) == before


@pytest.mark.parametrize("host", HOSTS)
def test_a_project_init_replaces_a_local_one_with_files_that_work_for_teammates(run, repo, host):
    run("init", "--host", host)
    assert "twice" not in run("init", "--host", host, "--scope", "project").out
    repo.commit()
    shared = repo.git("show", "--format=")
    assert '"realitycheck hook' in shared and '"mcp"' in shared
    assert sysconfig.get_path("scripts") not in shared and "statusLine" not in shared
    assert "already runs the gate" in run("init", "--host", host).out
    run("uninstall", "--host", host, "--scope", "local")
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("host", HOSTS)
def test_a_local_init_never_edits_a_tracked_file(run, repo, host):
    repo.write(HOOK_FILES[host], "{}")
    repo.commit()
    ran = run("init", "--host", host)
    assert (ran.code, "--scope project" in ran.err, repo.git("status", "--porcelain")) == (1, True, "")


@pytest.mark.parametrize(
    "text", ['{"a": 1,}', "[]", '{"hooks": []}', '{"hooks": {"Stop": {}}}', b'{"a": "\xe9"}']
)
def test_unreadable_settings_are_left_alone_and_nothing_else_is_written(run, repo, home, text):
    path = repo.write(LOCAL, text)
    before = contents(repo.path, home)
    ran = run("init")
    assert (ran.code, str(path) in ran.err, contents(repo.path, home)) == (2, True, before)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_saved_on_windows_are_merged(run, repo, encoding):
    path = repo.write(LOCAL, json.dumps(THEIRS, ensure_ascii=False).encode(encoding))
    run("init")
    assert list(read_json(path))[:3] == list(THEIRS) and read_json(path)["alpha"] == "é"


@posix_only
def test_a_linked_settings_file_stays_a_link_with_its_mode(run, repo, home):
    target = home / "dotfiles.json"
    target.write_text("{}\n")
    target.chmod(0o640)
    (repo.path / ".claude").mkdir()
    (repo.path / LOCAL).symlink_to(target)
    run("init")
    assert stop_commands(target) and target.stat().st_mode & 0o777 == 0o640
    assert repo.git("status", "--porcelain") == ""
    assert (home / ".claude.json").stat().st_mode & 0o077 == 0
    run("uninstall")
    assert (repo.path / LOCAL).is_symlink() and target.read_text() == "{}\n"


@posix_only
@pytest.mark.parametrize("inside", [True, False])
def test_a_linked_settings_folder_leaves_git_status_clean(run, repo, tmp_path, inside):
    target = repo.write((repo.path if inside else tmp_path) / "agent-settings" / "notes.md", "").parent
    (repo.path / ".claude").symlink_to(target)
    repo.commit()
    assert run("init").code == run("init").code == 0
    assert stop_commands(target / "settings.local.json") and repo.git("status", "--porcelain") == ""
    assert run("uninstall").code == 0
    assert (repo.path / ".claude").is_symlink() and not (target / "settings.local.json").exists()


def test_in_the_home_folder_the_projects_file_is_the_users(run, home, monkeypatch):
    monkeypatch.chdir(home)
    assert "all your projects" in run("init", "--host", "gemini").out


def test_an_outdated_hook_is_replaced_and_its_neighbour_kept(run, repo):
    old = {"type": "command", "command": "/gone/realitycheck hook"}
    path = repo.write(LOCAL, json.dumps({"hooks": {"Stop": [{"hooks": [old, THEIR_HOOK]}]}}))
    assert not init_hooks_present(str(repo.path), os.environ)
    run("init")
    theirs, ours = stop_commands(path)
    assert theirs == THEIR_HOOK["command"] and "/gone" not in ours
    assert init_hooks_present(str(repo.path), os.environ)


def test_the_users_own_wrapper_is_neither_doubled_nor_removed(run, repo):
    wrapper = {"type": "command", "command": "uv run realitycheck hook"}
    path = repo.write(LOCAL, json.dumps({"hooks": {"Stop": [{"hooks": [wrapper]}]}}))
    for verb in ("init", "uninstall"):
        run(verb)
        assert stop_commands(path) == [wrapper["command"]]


@pytest.mark.parametrize("place", ["user", "project", "local", None])
def test_the_status_line_is_added_only_where_there_is_none(run, repo, home, place):
    files = {
        "user": home / ".claude/settings.json",
        "project": repo.path / ".claude/settings.json",
        "local": repo.path / LOCAL,
    }
    if place:
        repo.write(files[place], json.dumps({"statusLine": {"type": "command", "command": "my-line"}}))
    run("init")
    command = read_json(repo.path / LOCAL).get("statusLine", {}).get("command", "")
    assert command.endswith(" statusline") == (place is None)


def test_commands_and_agents_are_copied_but_never_over_the_users_own(run, repo, tmp_path, monkeypatch):
    monkeypatch.setattr(claude_install, "DATA", tmp_path / "data")
    for name in ("commands/evidence.md", "commands/assume.md", "agents/worker.md"):
        repo.write(tmp_path / "data" / name, f"{name}, installed by realitycheck")
    own = repo.write(".claude/commands/assume.md", "mine")
    repo.write(".claude/agents/my-copy.md", "installed by realitycheck, then adapted")
    repo.commit()
    assert f"{own} is your own" in run("init").out
    assert (repo.path / ".claude/agents/worker.md").read_text().startswith("agents/worker.md")
    assert repo.git("status", "--porcelain") == ""
    run("uninstall")
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_every_shipped_command_and_agent_can_be_known_again():
    shipped = [
        path for folder in ("commands", "agents") for path in (claude_install.DATA / folder).glob("*.md")
    ]
    assert shipped
    assert all(claude_install.MARKER in path.read_text(encoding="utf-8") for path in shipped)


def test_init_in_a_subfolder_sets_up_the_whole_work_tree(run, repo, monkeypatch):
    folder = repo.write("app/main.py", "").parent
    monkeypatch.chdir(folder)
    run("init")
    assert stop_commands(repo.path / LOCAL) and init_hooks_present(str(folder), os.environ)


def test_uninstall_in_a_linked_work_tree_leaves_the_main_one_working(run, repo, home, tmp_path, monkeypatch):
    run("init")
    before = contents(repo.path, home)
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    monkeypatch.chdir(tmp_path / "linked")
    run("init")
    assert repo.git("-C", str(tmp_path / "linked"), "status", "--porcelain") == ""
    assert "still runs the gate" in run("uninstall").out
    assert contents(repo.path, home) == before


def test_init_works_outside_a_repository(run, tmp_path, monkeypatch):
    (tmp_path / "plain").mkdir()
    monkeypatch.chdir(tmp_path / "plain")
    assert run("init").code == 0
    assert stop_commands(tmp_path / "plain" / LOCAL)


def test_someone_elses_server_with_our_name_is_kept(run, repo):
    path = repo.write(".mcp.json", '{"mcpServers": {"realitycheck": {"command": "node", "args": ["x.js"]}}}')
    before = path.read_bytes()
    assert "was kept" in run("init", "--scope", "project").out
    run("uninstall")
    assert path.read_bytes() == before


def test_codex_keeps_its_comments_and_is_granted_no_trust(run, home):
    path = home / ".codex/config.toml"
    path.parent.mkdir()
    path.write_text('# mine\n[mcp_servers.other] # why\ncommand = "x"\n')
    before = path.read_text()
    assert "until you trust them" in run("init", "--host", "codex", "--scope", "user").out
    config = tomllib.loads(path.read_text())
    assert path.read_text().startswith(before) and list(config) == ["mcp_servers"]
    assert "XDG_STATE_HOME" in config["mcp_servers"]["realitycheck"]["env_vars"]


def test_gemini_keeps_its_comments(run, repo):
    text = '{\n  // mine\n  "ui": {"theme": "dark"} // why\n}\n'
    path = repo.write(HOOK_FILES["gemini"], text)
    run("init", "--host", "gemini")
    assert all(part in path.read_text() for part in ("// mine", "// why", '"timeout": 600000'))
    run("uninstall", "--host", "gemini")
    assert path.read_text() == text


def test_from_a_subfolder_init_says_where_shared_hooks_apply_and_when_they_double(run, repo, monkeypatch):
    (repo.path / "lib").mkdir()
    monkeypatch.chdir(repo.path / "lib")
    assert f"Start it in {repo.path}." in run("init", "--scope", "project").out
    assert "counted twice" in run("init").out
