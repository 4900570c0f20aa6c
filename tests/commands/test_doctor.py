import json
import os
import sys
import sysconfig

import pytest

from tests.support.setup import HOOK_FILES, read_json, runner


@pytest.fixture
def run(repo, monkeypatch, capsys):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("REALITYCHECK_JUDGE_BACKEND", "off")
    return runner(repo, monkeypatch, capsys)


def problems(ran):
    found = [line for line in ran.out.splitlines() if line.startswith("  problem")]
    assert ran.code == (1 if found else 0)
    return "\n".join(found)


@pytest.mark.parametrize("host", ["claude", "gemini"])
def test_init_mends_a_missing_set_up(run, host):
    assert f"realitycheck init --host {host}" in problems(run("doctor", "--host", host))
    run("init", "--host", host)
    assert problems(run("doctor")) == ""


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda hooks: hooks.pop("UserPromptSubmit"), "no hook for UserPromptSubmit"),
        (lambda hooks: hooks["PostToolUse"][0].update(matcher="Bash"), "does not match PowerShell, Edit"),
        (lambda hooks: hooks["Stop"].extend(hooks["Stop"]), "more than once"),
        (lambda hooks: hooks["Stop"][0]["hooks"][0].update(timeout=60), "time out"),
        (lambda hooks: hooks["Stop"][0]["hooks"][0].update({"async": True}), "async"),
        (lambda hooks: hooks["Stop"][0]["hooks"][0].update(command="/gone/realitycheck hook"), "not found"),
    ],
)
def test_damaged_wiring_is_found_and_the_given_fix_mends_it(run, repo, damage, said):
    run("init")
    settings = read_json(repo.path / HOOK_FILES["claude"])
    damage(settings["hooks"])
    repo.write(HOOK_FILES["claude"], json.dumps(settings))
    found = problems(run("doctor"))
    assert said in found
    run(*found.split("`")[1].split()[1:])
    assert problems(run("doctor")) == ""


@pytest.mark.parametrize(
    ("host", "name", "text", "said"),
    [
        ("claude", ".claude/settings.json", '{"disableAllHooks": true}', "disableAllHooks"),
        ("claude", ".claude/settings.json", "{", "not valid JSON"),
        ("claude", ".config/realitycheck/config.toml", 'mode = "loud"', "block, warn, off"),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}', "hooksConfig"),
        (
            "gemini",
            ".gemini/settings.json",
            '{"hooksConfig": {"disabled": ["realitycheck"]}}',
            "/hooks enable",
        ),
        ("codex", ".codex/config.toml", "features.hooks = false", "turns hooks off"),
        ("codex", ".codex/config.toml", "", "not trusted yet"),
    ],
)
def test_the_users_own_settings_can_be_the_problem(run, repo, home, host, name, text, said):
    run("init", "--host", host)
    repo.write(home / name, text)
    assert said in problems(run("doctor"))


def test_two_set_ups_that_would_both_run_are_a_problem(run):
    run("init", "--scope", "user")
    run("init")
    assert problems(run("doctor")) == ""  # the same command in two files runs once
    run("init", "--scope", "project")
    assert "twice" in problems(run("doctor"))


def test_the_plugin_is_a_set_up_and_its_overlap_is_pointed_out(run, repo, home):
    repo.write(home / ".claude/settings.json", '{"enabledPlugins": {"realitycheck@realitycheck": true}}')
    alone = run("doctor")
    assert problems(alone) == "" and "overlap" not in alone.out
    run("init")
    both = run("doctor")
    assert problems(both) == "" and "overlap" in both.out


def test_an_older_key_without_effect_is_only_a_note(run, repo):
    run("init")
    repo.write("realitycheck.config.json", '{"storage": {"location": "local"}}')
    ran = run("doctor")
    assert problems(ran) == "" and "storage has no effect" in ran.out


@pytest.mark.parametrize("works", [True, False])
def test_the_judge_is_called_only_on_request(run, tmp_path, monkeypatch, works):
    verdict = {"requirements": [], "stop": "finished", "claims_passing": [], "admits_problems": False}
    ending = f"print({json.dumps(verdict | {'summary': 'fine', 'read': []})!r})" if works else "exit(3)"
    called = tmp_path / "called"
    command = [sys.executable, "-c", f"open({str(called)!r}, 'w').close(); {ending}"]
    monkeypatch.setenv("REALITYCHECK_JUDGE_BACKEND", "command")
    monkeypatch.setenv("REALITYCHECK_JUDGE_COMMAND", json.dumps(command))
    run("init")
    assert problems(run("doctor")) == "" and not called.exists()
    assert (problems(run("doctor", "--judge")) == "") == works
    assert called.exists()


@pytest.mark.parametrize("backend", ["auto", "command"])
def test_a_judge_that_was_asked_for_and_cannot_start_is_a_problem(run, monkeypatch, backend):
    monkeypatch.setenv("REALITYCHECK_JUDGE_BACKEND", backend)
    monkeypatch.setenv("REALITYCHECK_JUDGE_COMMAND", "no-such-judge")
    assert "Only the rules apply. The judge command no-such-judge" in run("init").out
    assert "no-such-judge is not a program" in problems(run("doctor"))
