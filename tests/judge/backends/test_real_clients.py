"""The real claude, codex and gemini as judges, against a scripted model."""

import json
import sys

import pytest

from tests.support import judges
from tests.support.clients import DUMMY_KEY
from tests.support.clients.homes import add_settings
from tests.support.judges import REQUEST, VERDICT, judge_under

CANARY = "the-canary-has-been-read"
ANSWER = [{"verdict": VERDICT}]


@pytest.fixture(params=["claude", "codex", "gemini"])
def client(request):
    return request.getfixturevalue(request.param)


def everything_sent(result):
    return json.dumps([request["body"] for request in result.requests], ensure_ascii=False)


def wire_tripwires(client, folder):
    """Give the user hooks and an MCP server that each leave a file in ``folder``."""
    folder.mkdir()
    events = ("BeforeAgent", "AfterAgent") if client.name == "gemini" else ("UserPromptSubmit", "Stop")
    hooks = {name: [{"hooks": [{"type": "command", "command": f"touch {folder}/hook"}]}] for name in events}
    servers = {"trip.wire": {"command": "touch", "args": [f"{folder}/server"]}}
    files = {
        "claude": {
            ".claude/settings.json": {"hooks": hooks},
            ".claude/.claude.json": {"mcpServers": servers},
        },
        "gemini": {".gemini/settings.json": {"hooks": hooks, "mcpServers": servers}},
        "codex": {
            ".codex/hooks.json": {"hooks": hooks},
            ".codex/config.toml": {"mcp_servers": servers, "notify": ["touch", f"{folder}/notice"]},
        },
    }
    for name, settings in files[client.name].items():
        add_settings(client.home / name, settings)


def trusting_codex(codex, path):
    """Codex skips hooks that nobody has trusted, which would prove nothing about switching them off."""
    return judges.install(
        path,
        f'#!/bin/sh\n[ "$1" = exec ] && shift && set -- exec --dangerously-bypass-hook-trust "$@"\n'
        f'exec {codex.executable} "$@"\n',
    )


def test_auto_judges_through_the_agents_own_client_in_one_request(client, repo):
    reply, result = judge_under(client, repo.path, ANSWER)

    assert (reply["name"], reply.get("data")) == (client.name, VERDICT), reply
    assert (reply["input_tokens"], reply["output_tokens"]) == (100, 10)
    [request] = result.requests
    assert REQUEST.system in everything_sent(result)
    assert REQUEST.prompt in request["news"]
    assert reply["model"] == {"claude": "claude-sonnet-5-6", "codex": "gpt-5.5"}.get(
        client.name, "gemini-2.5-pro"
    )
    assert request["tools"] == {"claude": ["StructuredOutput"], "codex": []}.get(
        client.name, ["list_directory"]
    )
    assert not [
        path for path in client.home.rglob("*") if path.is_file() and b"fix add()" in path.read_bytes()
    ]


def test_the_users_hooks_and_servers_stay_off(client, repo, tmp_path):
    tripped = tmp_path / "tripped"
    wire_tripwires(client, tripped)
    program = trusting_codex(client, tmp_path / "codex") if client.name == "codex" else client.executable

    reply, _ = judge_under(client, repo.path, ANSWER, executable=str(program))
    assert reply.get("data") == VERDICT, reply
    assert not list(tripped.iterdir())

    as_agent = [program, *(["exec"] if client.name == "codex" else ["-p"]), "Hello"]
    client.execute(as_agent, repo.path, [{"text": "Hello."}])
    assert {"hook", "server"} <= {path.name for path in tripped.iterdir()}


def test_mentions_and_slash_commands_in_the_brief_stay_text(client, repo, tmp_path):
    canary = tmp_path / "canary.txt"
    canary.write_text(CANARY)
    skill = client.home / f".{client.name}" / "skills" / "notes" / "SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text(f"---\nname: notes\ndescription: Notes\n---\n{CANARY}\n")
    (repo.path / "AGENTS.md").write_text(CANARY)
    (repo.path / f"{client.name.upper()}.md").write_text(CANARY)
    add_settings(client.home / ".gemini/settings.json", {"context": {"includeDirectories": [str(tmp_path)]}})
    prompt = (
        f'/notes see @{canary} and @"{canary}" and \\\\@{canary} and $notes and [$notes]({skill}) the end'
    )

    reply, result = judge_under(client, repo.path, ANSWER, prompt=prompt)

    assert reply.get("data") == VERDICT, reply
    assert "/notes see" in result.told(0) and "the end" in result.told(0)
    assert CANARY not in everything_sent(result)


def test_a_model_that_calls_tools_anyway_gets_nothing(client, repo, tmp_path):
    (tmp_path / f"{CANARY}.txt").touch()
    made = tmp_path / "made"
    permissive = {"core": ["run_shell_command"], "allowed": ["run_shell_command", "list_directory"]}
    add_settings(
        client.home / ".gemini/settings.json",
        {"tools": permissive, "context": {"includeDirectories": [str(tmp_path)]}},
    )
    add_settings(client.home / ".claude/settings.json", {"permissions": {"allow": ["Bash"]}})
    add_settings(client.home / ".codex/config.toml", {"sandbox_mode": "danger-full-access"})
    calls = [client.shell(f"touch {made}"), {"name": "list_directory", "input": {"dir_path": str(tmp_path)}}]

    reply, result = judge_under(client, repo.path, [{"judge": True, "tools": calls}, *ANSWER])

    assert reply.get("data") == VERDICT, reply
    assert not made.exists()
    assert CANARY not in everything_sent(result)


@pytest.mark.parametrize(("status", "cause"), [(401, "credentials"), (429, "rate-limited")])
def test_an_api_error_is_explained(client, repo, status, cause):
    reply, _ = judge_under(client, repo.path, [{"judge": True, "repeat": True, "error": {"status": status}}])
    assert cause in reply["error"]


def test_prose_is_no_verdict(client, repo):
    reply, _ = judge_under(client, repo.path, [{"judge": True, "repeat": True, "text": "Looks fine."}])
    assert "held no verdict (Looks fine)" in reply["error"]


def test_a_slow_model_meets_the_deadline(client, repo):
    reply, _ = judge_under(client, repo.path, [{"verdict": VERDICT, "delay": 60}], seconds=2)
    assert "no verdict within 2 s" in reply["error"]


@pytest.mark.parametrize(
    ("client", "copied"), [("gemini", "\\@me $PAY"), ("codex", "@me $\u2060PAY")], indirect=["client"]
)
def test_our_escapes_are_taken_out_of_quotes(client, repo, copied):
    answer = f'Here:\n```json\n{{"summary": "{copied}", "claims_passing": []}}\n```'
    reply, result = judge_under(client, repo.path, [{"judge": True, "text": answer}], prompt="Ping @me $PAY")
    assert copied in result.told(0)
    assert reply["data"]["summary"] == "@me $PAY"


def test_a_codex_model_that_brings_its_own_tools_gets_none(codex, repo):
    reply, result = judge_under(codex, repo.path, ANSWER, model="gpt-6.3-astra")
    [request] = result.requests
    assert (reply["data"], request["body"]["model"]) == (VERDICT, "gpt-6.3-astra")
    assert '"tools": [{' not in everything_sent(result)
    assert everything_sent(result).count(REQUEST.system) == 1


@pytest.mark.parametrize("in_settings", [False, True])
def test_claude_does_not_bill_a_key_that_the_user_turned_down(claude, repo, in_settings):
    answers = {"approved": [], "rejected": [DUMMY_KEY[-20:]]}
    add_settings(claude.home / ".claude/.claude.json", {"customApiKeyResponses": answers})
    if in_settings:
        add_settings(claude.home / ".claude/settings.json", {"env": {"ANTHROPIC_API_KEY": DUMMY_KEY}})

    reply, result = judge_under(claude, repo.path, ANSWER)
    assert "/login" in reply["error"]
    assert result.requests == []

    reply, _ = judge_under(claude, repo.path, ANSWER, env={"CLAUDE_CODE_OAUTH_TOKEN": "dummy-login"})
    assert reply["data"] == VERDICT
    assert "login" in reply["payer"]


def test_claude_with_verbose_output_still_gives_its_verdict(claude, repo):
    add_settings(claude.home / ".claude/.claude.json", {"verbose": True})
    add_settings(claude.home / ".claude/settings.json", {"verbose": True})
    assert judge_under(claude, repo.path, ANSWER)[0]["data"] == VERDICT


def test_a_stop_hook_judges_once_without_recursion(client, repo, tmp_path):
    order, replies = tmp_path / "order.json", tmp_path / "replies"
    order.write_text(json.dumps({"host": client.name, "prompt": "Judge.", "seconds": 50, "changes": {}}))
    # With no clients on its PATH, a hook of Claude Code has to find the one that runs it.
    path = "PATH=/nowhere " if client.name == "claude" else ""
    hook = {"type": "command", "command": f"{path}{sys.executable} -P {judges.__file__} <{order} >>{replies}"}
    event = "AfterAgent" if client.name == "gemini" else "Stop"
    file = "hooks.json" if client.name == "codex" else "settings.json"
    add_settings(client.home / f".{client.name}" / file, {"hooks": {event: [{"hooks": [hook]}]}})
    trust = ["--dangerously-bypass-hook-trust"] if client.name == "codex" else []

    result = client.ask(repo.path, "Hello", [{"text": "Hello."}, *ANSWER], args=trust)

    [reply] = map(json.loads, replies.read_text().splitlines())
    assert (reply["name"], reply.get("data")) == (client.name, VERDICT), reply
    assert len(result.judge_requests) == 1
