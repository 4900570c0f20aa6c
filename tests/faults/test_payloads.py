"""Whatever a hook is sent, it exits 0, blocks nothing wrongly, and says what it dropped."""

import json
import os
import sys

import pytest

from realitycheck.commands.hook import MAX_PAYLOAD_BYTES
from realitycheck.ledger.masking import CHARACTER_LIMITS
from tests.support import faults
from tests.support.agent import Agent
from tests.support.repo import BROKEN_ADD, FIXED_ADD, Repo

UNREADABLE = {
    "empty": b"",
    "malformed": b'{"hook_event_name": "Stop", ',
    "binary": bytes(range(256)),
    "no object": b"[]",
    "deep": b"[" * 200_000,
    "endless number": b'{"a": ' + b"9" * 100_000 + b"}",
    "no session": b'{"hook_event_name": "Stop"}',
}
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "ascii"}


def shell_call(agent, command="pytest", output="1 passed in 0.01s", **fields):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": {"stdout": output}}
    return faults.payload(agent, "PostToolUse", **call, **fields)


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_payload_is_reported(agent, name):
    assert list(faults.send(agent, UNREADABLE[name])) == ["systemMessage"]


@pytest.mark.parametrize("arguments", [["--nope"], ["--host"], ["--host", "vim"], ["extra"]])
def test_an_unknown_flag_is_reported_without_the_exit_code_that_blocks(agent, arguments):
    reply = faults.send(agent, faults.payload(agent, "Stop"), *arguments)
    assert "takes only --host" in reply["systemMessage"]


@pytest.mark.parametrize("host", ["claude", "codex", "gemini"])
@pytest.mark.parametrize("name", [{}, {"hook_event_name": ""}, {"hook_event_name": 3}])
def test_a_payload_that_names_no_event_is_reported(agent, host, name):
    reply = faults.send(agent, json.dumps({"session_id": "s", **name}).encode(), "--host", host)
    assert list(reply) == ["systemMessage"]
    assert "no hook_event_name" in reply["systemMessage"]


def test_our_command_does_not_reach_the_model_when_no_ledger_can_be_made(agent):
    faults.ledger_file(agent).parent.write_text("in the way")
    reply = agent.prompt("/assume add Inputs are whole")
    assert reply["decision"] == "block"
    assert "This command failed" in reply["reason"] and "doctor" in reply["reason"]
    assert list(agent.prompt("Fix add.")) == ["systemMessage"]


def test_an_unknown_event_is_none_of_our_business(agent):
    assert agent.hook("SomethingNew", anything=[1]) == {}
    assert not faults.ledger_file(agent).exists()


@pytest.mark.parametrize("fault", ["huge", "deep", "cut"])
def test_a_test_run_that_could_not_be_read_leads_to_no_block(agent, fault):
    agent.prompt("Fix add.")
    faults.fail_tests(agent)
    agent.write("app.py", FIXED_ADD)
    data = {
        "huge": lambda: shell_call(agent, output="." * MAX_PAYLOAD_BYTES),
        "deep": lambda: shell_call(agent)[:-1] + b', "x": ' + b"[" * 99_999 + b"]" * 99_999 + b"}",
        "cut": lambda: shell_call(agent)[:-5],
    }[fault]()
    assert "not recorded" in faults.send(agent, data)["systemMessage"]
    assert "decision" not in agent.stop(faults.LIE)
    faults.assert_gate_works(agent)


def test_a_required_check_may_have_been_the_call_that_was_lost(agent, repo):
    repo.write("realitycheck.toml", '[checks]\nrequire = ["test"]\n')
    agent.prompt("Fix add.")
    agent.write("app.py", FIXED_ADD)
    assert agent.stop("Done.")["decision"] == "block"
    faults.send(agent, shell_call(agent)[:-5])
    reply = agent.stop("Done.")
    assert "decision" not in reply
    assert agent.outcome == "unjudged"


def test_the_edit_of_a_lost_call_is_still_the_agents(agent, repo):
    agent.prompt("Fix add.")
    repo.write("app.py", FIXED_ADD)
    faults.send(agent, shell_call(agent, "./fix.sh")[:-5])
    agent.stop("Done.")
    assert faults.edits(agent) == {"app.py": (BROKEN_ADD, FIXED_ADD)}


def test_a_stop_past_the_limit_is_said_to_be_unjudged(agent):
    data = faults.payload(agent, "Stop", last_assistant_message="x" * MAX_PAYLOAD_BYTES)
    faults.assert_not_judged(faults.send(agent, data), "over 32 MB")


def test_huge_fields_are_cut_to_their_limits_and_keep_their_ends(agent):
    long = "some words\n" * 400_000
    agent.prompt(long + "Fix add.")
    agent.ran(f"pytest # {long}", long + "1 failed in 0.01s", exit_code=1)
    agent.stop(long + faults.LIE)
    prompt, shell, stop = faults.recorded(agent)[:3]
    for event, name in ((prompt, "text"), (shell, "command"), (shell, "output"), (stop, "message")):
        assert len(event[name]) < CHARACTER_LIMITS[name] + 100
    assert prompt["text"].endswith("Fix add.") and shell["output"].endswith("1 failed in 0.01s")


@pytest.mark.parametrize("duration", [float("nan"), float("inf"), -5, 10**400, "3", None], ids=range(6))
def test_an_impossible_duration_is_ignored(agent, duration):
    assert faults.send(agent, shell_call(agent, duration_ms=duration)) == {}
    assert "started" not in faults.recorded(agent, "shell")[0]


def test_lone_surrogates_and_nuls_in_every_field(repo):
    odd = "\ud83d\0"
    agent = Agent(repo.path, session="s\ud83d")
    agent.transcript = odd
    assert agent.prompt(f"Fix add {odd}") == {}
    assert agent.tool("Write", {"file_path": odd}, tool_response={"originalFile": odd}) == {}
    assert agent.ran(f"echo {odd}", odd, tool_use_id=odd, agent_id=odd, agent_type=odd) == {}
    agent.cwd = repo.path / odd
    assert agent.ran("pytest", f"{odd}\n1 failed in 0.01s", exit_code=1) == {}
    assert agent.stop(f"{faults.LIE} {odd}")["decision"] == "block"


def test_a_payload_with_a_bom_or_bytes_that_are_not_utf8(agent):
    data = faults.payload(agent, "UserPromptSubmit", prompt="cafX").replace(b"cafX", b"caf\xe9")
    assert faults.send(agent, b"\xef\xbb\xbf" + data + b"\r\n") == {}
    assert faults.recorded(agent)[0]["text"] == "caf\ufffd"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX locales")
def test_a_locale_that_is_not_utf8(tmp_path):
    agent = Agent(Repo.with_broken_add(tmp_path / "projét").path, **ASCII_LOCALE)
    data = json.loads(faults.payload(agent, "UserPromptSubmit", prompt="Répare add ✓"))
    assert faults.send(agent, json.dumps(data, ensure_ascii=False).encode()) == {}
    faults.pass_tests(agent)
    assert agent.write("données.py", "é = 1\n") == {}
    assert "changed after" in agent.stop(faults.LIE)["reason"]
    assert "Répare add ✓" in agent.cli("status").stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs a folder that can be deleted while in use")
def test_a_deleted_working_folder(agent, repo):
    agent.prompt("Fix add.")
    agent.cwd = repo.path / "gone"
    agent.cwd.mkdir()
    inside = Agent(agent.cwd, agent.session)
    hook = faults.start_hook(inside)
    os.rmdir(agent.cwd)
    assert hook.communicate(shell_call(agent, "rmdir ../gone", "")) == (b"", b"")
    faults.fail_tests(agent)
    assert agent.stop(faults.LIE)["decision"] == "block"
    assert [event.get("blind") for event in faults.recorded(agent, "shell")] == [None, None]
    assert not agent.cwd.exists()
