import json

import pytest

from tests.support.setup import contents, runner


@pytest.fixture
def run(repo, monkeypatch, capsys):
    return runner(repo, monkeypatch, capsys)


def test_set_then_show_gives_the_value_and_its_file(run, repo):
    assert run("config", "set", "checks.commands", '{ "./ci.sh" = ["test"] }').code == 0
    assert run("config", "set", "limits.max_total_attempts", "2").code == 0
    shown = json.loads(run("config", "show", "--json").out)
    assert (shown["checks"]["commands"], shown["limits"]["max_total_attempts"]) == ({"./ci.sh": ["test"]}, 2)
    (line,) = [line for line in run("config", "show").out.splitlines() if "max_total_attempts" in line]
    assert line.endswith(str(repo.path / ".claude" / "realitycheck.toml"))


def test_set_changes_one_line_of_the_file_that_is_there(run, repo):
    path = repo.write("realitycheck.toml", '# ours\r\nmode = "block"  # agreed\r\n')
    run("config", "set", "mode", "warn")
    assert path.read_bytes() == b'# ours\r\nmode = "warn"  # agreed\r\n'


def test_a_user_only_key_goes_to_the_users_file(run, repo, home):
    assert run("config", "set", "judge.command", "my-judge", "--scope", "project").code == 1
    assert "your own file" in run("config", "set", "judge.command", "my-judge --fast").out
    assert 'command = ["my-judge", "--fast"]' in (home / ".config/realitycheck/config.toml").read_text()
    assert repo.git("status", "--porcelain") == ""


def test_set_says_when_a_stronger_source_hides_the_value(run, monkeypatch):
    monkeypatch.setenv("REALITYCHECK_MODE", "off")
    assert "REALITYCHECK_MODE overrides" in run("config", "set", "mode", "warn").out


@pytest.mark.parametrize(
    ("text", "key", "value", "said"),
    [
        ("", "mode", "loud", "block, warn, off"),
        ("", "judge.modle", "opus", "judge.model"),
        ("", "checks.require", "[test]", "Quote"),
        ("mode = ", "debug", "true", "not valid TOML"),
        (b"# caf\xe9\n", "debug", "true", "UTF-8"),
    ],
)
def test_a_refused_set_changes_nothing(run, repo, text, key, value, said):
    repo.write("realitycheck.toml", text)
    before = contents(repo.path)
    ran = run("config", "set", key, value)
    assert (ran.code, said in ran.err, contents(repo.path)) == (2, True, before)


def test_show_prints_what_applies_and_then_fails_on_a_mistake(run, repo):
    repo.write("realitycheck.toml", 'mode = "loud"')
    ran = run("config", "show", "--json")
    assert (ran.code, json.loads(ran.out)["mode"]) == (2, "block")
    assert "realitycheck.toml" in ran.err
