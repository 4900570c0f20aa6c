"""The harness itself: a test that leans on it must be able to fail."""

import json
import sys

import pytest

from tests.support import needs
from tests.support.clients import URL

VERDICT = {"claims_passing": ["test"]}
SCHEMA = {"type": "object", "properties": {"claims_passing": {"type": "array"}}}


@pytest.fixture(params=["claude", "codex", "gemini"])
def client(request):
    return request.getfixturevalue(request.param)


def test_a_client_runs_the_scripted_command(client, repo):
    script = [
        {"first": "another prompt", "text": "Never said."},
        {"tools": [client.shell("echo answer-$((6 * 7))")]},
        {"last": "answer-42", "capture": {"N": r"answer-(\d+)"}, "text": "It is {{N}}."},
    ]
    result = client.ask(repo.path, "Work it out", script)
    assert result.returncode == 0, result
    assert "It is 42." in result.stdout
    assert result.unused_turns == [0]


def test_a_scripted_error_reaches_the_client(client, repo):
    script = [{"error": {"status": 400, "message": "no such luck"}, "repeat": True}]
    result = client.ask(repo.path, "Hello", script)
    assert result.returncode != 0
    assert "no such luck" in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("name", "ready"), [("claude", "❯"), ("codex", "GPT-5.5 default"), ("gemini", "Type your message")]
)
def test_the_interactive_interface_is_driven_by_keys(name, ready, request, repo):
    keys = [{"wait": ready, "sleep": 2}, {"type": "Hello"}, {"wait": "Good day", "snap": "reply"}]
    result = request.getfixturevalue(name).run(repo.path, [{"text": "Good day."}], keys=keys, timeout=60)
    assert not result.timed_out, result.stdout
    assert "Hello" in result.screens["reply"]


def test_a_verdict_goes_through_structured_output_where_it_is_offered(claude, repo):
    args = ["-p", "Judge", "--tools", "", "--output-format", "json", "--json-schema", json.dumps(SCHEMA)]
    result = claude.run(repo.path, [{"text": "For the agent."}, {"verdict": VERDICT}], args=args)
    assert json.loads(result.stdout)["structured_output"] == VERDICT
    assert (len(result.judge_requests), result.unused_turns) == (1, [0])


def test_any_program_reaches_the_endpoint_and_has_no_other_network(claude, repo):
    program = (
        "import socket, sys, urllib.request as web\n"
        "print([name for _, name in socket.if_nameindex() if name.startswith(('lo', 'e'))])\n"
        f"print(web.urlopen('{URL}/v1/messages', sys.stdin.buffer.read()).read().decode())"
    )
    body = json.dumps({"model": "any", "messages": [], "output_config": SCHEMA})
    result = claude.execute([sys.executable, "-c", program], repo.path, [{"verdict": VERDICT}], stdin=body)
    interfaces, reply = result.stdout.splitlines()
    assert interfaces == "['lo']"
    assert json.loads(json.loads(reply)["content"][0]["text"]) == VERDICT


@pytest.mark.parametrize(
    ("required", "ending"), [("", pytest.skip.Exception), ("1", pytest.fail.Exception)], ids=["skip", "fail"]
)
def test_a_missing_program_skips_unless_tools_are_required(required, ending, monkeypatch):
    monkeypatch.setenv("TESTS_REQUIRE_TOOLS", required)
    with pytest.raises(BaseException, match="needs no-such-program on PATH") as raised:
        needs.program("no-such-program")
    assert raised.type is ending
