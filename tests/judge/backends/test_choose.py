import json
import os
import subprocess
import sys

import pytest

from realitycheck.judge.backends import choose, locate
from realitycheck.judge.model import JudgeError
from tests.support.judges import REQUEST, install, settings

KEY = "dummy-key-with-a-long-enough-ending"
APPROVED = {"customApiKeyResponses": {"approved": [KEY[-20:]]}}
REJECTED = {"customApiKeyResponses": {"rejected": [KEY[-20:]]}}
SIGNED_IN = {"oauthAccount": {"emailAddress": "dev@example.com"}}


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "project"
    (folder / ".git").mkdir(parents=True)
    (folder / "src").mkdir()
    monkeypatch.chdir(folder / "src")
    return folder


@pytest.fixture
def programs(tmp_path):
    return tmp_path / "bin"


@pytest.fixture
def environ(home, project, programs, monkeypatch):
    monkeypatch.setattr(locate, "_INSTALL_FOLDERS", ())
    return {"HOME": str(home), "USERPROFILE": str(home), "PATH": str(programs)}


@pytest.mark.parametrize(
    ("host", "installed", "expected"),
    [
        ("claude", "claude codex gemini", "claude"),
        ("codex", "claude codex gemini", "codex"),
        ("gemini", "claude codex gemini", "gemini"),
        ("codex", "claude gemini", "off"),
        ("", "codex gemini", "codex"),
        ("", "", "off"),
    ],
)
def test_auto_stays_with_the_agents_vendor(environ, programs, host, installed, expected):
    for name in installed.split():
        install(programs / name)
    choice = choose(settings(), environ | {"ANTHROPIC_API_KEY": KEY}, host)
    assert choice.name == expected
    assert (choice.backend is None) == ("judge.executable" in choice.why_off) == (expected == "off")


def test_auto_follows_what_the_user_pointed_it_at(environ, programs, tmp_path):
    install(programs / "claude")
    local = choose(settings(base_url="http://me:hunter2@127.0.0.1:8080"), environ, "claude")
    assert (local.name, local.payer) == (
        "anthropic",
        "The server at 127.0.0.1:8080 judges, and no key is sent to it.",
    )
    assert choose(settings(command=[sys.executable]), environ, "claude").name == "command"
    assert choose(settings(executable=str(install(tmp_path / "gemini"))), environ, "claude").name == "gemini"


@pytest.mark.parametrize(
    ("state", "variables", "billed"),
    [
        (SIGNED_IN, {}, False),
        (SIGNED_IN, {"CLAUDE_CODE_SESSION_ATTENDED": "0"}, False),
        (SIGNED_IN | REJECTED, {}, False),
        (SIGNED_IN | APPROVED, {}, True),
        (REJECTED, {"CLAUDE_CODE_SESSION_ATTENDED": "0"}, False),
        ({}, {"CLAUDE_CODE_SESSION_ATTENDED": "0"}, True),
        ({}, {"CLAUDE_CODE_SESSION_ATTENDED": "1"}, False),
        ({}, {"CLAUDE_CODE_OAUTH_TOKEN": "dummy"}, False),
        ({"customApiKeyResponses": {"approved": ["another-keys-ending."]}} | SIGNED_IN, {}, False),
        ({"customApiKeyResponses": None} | SIGNED_IN, {}, False),
        ("half written", {}, False),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_a_chosen_key_is_billed(environ, home, programs, state, variables, billed, encoding):
    (home / ".claude.json").write_text(json.dumps(state) if isinstance(state, dict) else state, encoding)
    environ |= variables | {"ANTHROPIC_API_KEY": KEY}
    assert choose(settings(), environ, "claude").name == ("anthropic" if billed else "off")

    install(programs / "claude")
    for backend in ("auto", "claude"):
        payer = choose(settings(backend=backend), environ, "claude").payer
        assert payer.startswith("The API key in ANTHROPIC_API_KEY pays") == billed
        assert ("ANTHROPIC_API_KEY is not used" in payer) != billed


def test_a_stored_login_is_noticed_without_being_opened(environ, home):
    (home / ".claude" / ".credentials.json").mkdir(parents=True)  # cannot be read as a file
    assert choose(settings(), environ | {"ANTHROPIC_API_KEY": KEY}, "claude").name == "off"


@pytest.mark.parametrize(
    ("user_settings", "payer"),
    [
        ({}, "Your Claude Code login"),
        ({"env": {"CLAUDE_CODE_USE_BEDROCK": 1}}, "Your Amazon Bedrock account"),
        ({"env": {"CLAUDE_CODE_USE_VERTEX": "true"}}, "Your Google Vertex AI account"),
        ({"env": {"CLAUDE_CODE_USE_FOUNDRY": "0"}}, "Your Claude Code login"),
        ({"env": {"ANTHROPIC_AUTH_TOKEN": "t"}}, "The account behind ANTHROPIC_AUTH_TOKEN"),
        ({"apiKeyHelper": "vault read key"}, "The API key from your apiKeyHelper"),
    ],
)
def test_who_pays_for_claude(environ, programs, tmp_path, user_settings, payer):
    install(programs / "claude")
    (tmp_path / "settings.json").write_text(json.dumps(user_settings))
    assert choose(settings(), environ | {"CLAUDE_CONFIG_DIR": str(tmp_path)}, "claude").payer.startswith(
        payer
    )


def test_a_codex_login_beats_a_stray_key(environ, home, programs):
    install(programs / "codex")
    environ["CODEX_API_KEY"] = KEY
    assert "CODEX_API_KEY pays" in choose(settings(), environ, "codex").payer
    (home / ".codex").mkdir()
    (home / ".codex" / "auth.json").touch()
    choice = choose(settings(), environ, "codex")
    assert "Codex login" in choice.payer
    assert KEY not in repr(choice.backend.args)


def test_off_says_how_to_switch_on(environ):
    choice = choose(settings(backend="off"), environ, "claude")
    assert (choice.name, choice.backend) == ("off", None)
    assert '"auto"' in choice.why_off


@pytest.mark.parametrize(
    ("changes", "fix"),
    [
        ({"backend": "claude"}, "judge.executable"),
        ({"backend": "codex", "executable": "./codex"}, "full path"),
        ({"backend": "gemini", "executable": "no\0where"}, "full path"),
        ({"backend": "command"}, "judge.command"),
        ({"backend": "command", "command": ["absent"]}, "judge.command"),
    ],
)
def test_a_backend_that_was_asked_for_and_cannot_work_fails_every_call(environ, project, changes, fix):
    install(project / "src" / "codex")
    choice = choose(settings(**changes), environ, "claude")
    assert (choice.name, fix in choice.why_off) == (changes["backend"], True)
    with pytest.raises(JudgeError, match=fix):
        choice.backend(REQUEST, 1)


def test_choosing_never_raises(environ):
    assert "[judge]" in choose(settings(command=[None]), environ, "").why_off


def test_choosing_loads_neither_the_sdk_nor_subprocess(environ, programs):
    install(programs / "claude")
    code = (
        "import os, sys; from realitycheck.judge.backends import choose\n"
        f"names = [choose({settings()!r} | {{'backend': name}}, os.environ, '').name"
        " for name in ('auto', 'anthropic')]\n"
        "print(names, sorted({'anthropic', 'asyncio', 'subprocess'} & set(sys.modules)))"
    )
    env = os.environ | environ | {"ANTHROPIC_API_KEY": KEY}
    printed = subprocess.check_output([sys.executable, "-c", code], env=env, text=True)
    assert printed.strip() == "['claude', 'anthropic'] []"


def test_a_program_in_the_project_is_never_picked_up(environ, project, programs):
    planted = install(project / "node_modules" / ".bin" / "claude")
    install(project / "src" / "claude")
    environ["PATH"] = os.pathsep.join(["", ".", str(planted.parent), str(programs)])
    assert locate.find_program("claude", environ, [str(planted)]) is None
    real = install(programs / "claude")
    assert locate.find_program("claude", environ) == str(real)


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_links_into_and_out_of_the_project_do_not_hide_it(environ, project, programs, tmp_path):
    programs.mkdir()
    (programs / "claude").symlink_to(install(project / "planted"))
    (project / "claude").symlink_to(install(tmp_path / "elsewhere"))
    environ["PATH"] += os.pathsep + str(project)
    assert locate.find_program("claude", environ) is None


def test_a_usual_install_folder_is_found_even_from_a_session_at_home(environ, home, monkeypatch):
    program = install(home / ".local" / "bin" / "claude")
    monkeypatch.chdir(home)
    assert locate.find_program("claude", environ) == str(program)


def test_the_running_client_is_found_off_path_but_its_node_is_not(environ, tmp_path):
    for name, expected in (("claude", "claude"), ("node", "off")):
        running = {"CLAUDE_CODE_EXECPATH": str(install(tmp_path / "app" / name))}
        assert choose(settings(), environ | running, "claude").name == expected


@pytest.mark.parametrize("target", ["cli.js", "claude.exe"])
def test_an_npm_shim_is_replaced_by_what_it_starts(environ, programs, target):
    node = install(programs / "node")
    started = programs / "node_modules" / "client" / target
    started.parent.mkdir(parents=True)
    started.touch()
    shim = programs / "claude.cmd"
    shim.write_bytes(
        b'@ECHO off\r\nIF EXIST "%dp0%\\node.exe" (\r\n  SET "_prog=%dp0%\\node.exe"\r\n)\r\n'
        + f'endLocal & "%_prog%"  "%dp0%\\node_modules\\client\\{target}" %*\r\n'.encode()
    )
    runner = [str(node)] if target.endswith(".js") else []
    assert locate.without_batch_file([str(shim), '{"a":"&"}'], environ) == [
        *runner,
        str(started),
        '{"a":"&"}',
    ]


def test_another_batch_file_gets_only_arguments_that_survive_it(environ, tmp_path):
    batch = tmp_path / "judge.bat"
    batch.write_text("@python judge.py %*")
    assert locate.without_batch_file([str(batch), "--fast"], environ) == [str(batch), "--fast"]
    with pytest.raises(JudgeError, match="batch file"):
        locate.without_batch_file([str(batch), "--model=x&calc"], environ)
