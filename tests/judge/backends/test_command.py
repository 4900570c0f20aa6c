import json
import os
import signal
import socket
import subprocess
import sys

import pytest

from realitycheck.judge.backends import choose
from realitycheck.judge.model import INSIDE_JUDGE, JudgeError, Reply
from tests.support import judges
from tests.support.judges import REQUEST, VERDICT, settings

PRINT_VERDICT = f"print({json.dumps(VERDICT)!r})"
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and scripts")


def ask(code, request=REQUEST, seconds=60, environ=os.environ):
    judge = settings(backend="command", command=[sys.executable, "-c", code])
    return choose(judge, environ, "").backend(request, seconds)


@pytest.fixture
def family():
    """A judge that hangs with a child, and the socket that the child holds open while it lives."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)
        child = f"import socket; socket.create_connection({listener.getsockname()}).recv(1)"
        yield f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])", listener


def has_ended(connection):
    with connection:
        connection.settimeout(30)
        try:
            return connection.recv(1) == b""
        except ConnectionResetError:
            return True


def test_the_request_arrives_whole_in_the_project_with_the_marker(tmp_path):
    echo = (
        "import json, os, sys;"
        f"print(json.dumps({{'summary': [json.load(sys.stdin), os.getcwd(), os.environ['{INSIDE_JUDGE}']]}}))"
    )
    request = REQUEST._replace(prompt="naïve ✓ $(x) \r\n" * 20_000)
    reply = ask(echo, request, environ=os.environ | {"CLAUDE_PROJECT_DIR": str(tmp_path)})
    assert reply.data["summary"] == [request._asdict(), str(tmp_path.resolve()), "1"]


def test_tokens_are_estimated_even_if_the_program_never_reads():
    reply = ask(PRINT_VERDICT, REQUEST._replace(system="", prompt="x" * 400_000))
    assert (reply.data, reply.input_tokens) == (VERDICT, 100_000)
    assert reply.output_tokens > 0


def test_reported_usage_is_believed():
    answer = VERDICT | {"usage": {"input_tokens": 7, "output_tokens": 3}, "model": "mine"}
    assert ask(f"print({json.dumps(answer)!r})") == Reply(VERDICT, 7, 3, "mine")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_output_as_powershell_writes_it(encoding):
    data = (json.dumps(VERDICT, indent=1).replace("\n", "\r\n") + "\r\n\r\n").encode(encoding)
    assert ask(f"import sys; sys.stdout.buffer.write({data!r})").data == VERDICT


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("raise SystemExit(1)", r'exited with code 1 \(no output\).*judge.backend to "off"'),
        (f"{PRINT_VERDICT}; raise ValueError('no quota')", r"code 1 \(ValueError: no quota\)"),
        ("pass", r"held no verdict \(it was empty\)"),
        ("print('{\"error\": 1}')", "held no verdict"),
        ("while True: print('x' * 9999)", "printed more than 8 MB"),
    ],
)
def test_failures(code, expected):
    with pytest.raises(JudgeError, match=expected):
        ask(code)


def test_the_deadline_ends_the_program_and_its_children(family):
    code, listener = family
    with pytest.raises(JudgeError, match="no verdict within 3 s"):
        ask(code, seconds=3)
    assert has_ended(listener.accept()[0])


@posix_only
def test_a_cancelled_hook_takes_its_judge_along(family):
    code, listener = family
    order = {"host": "", "prompt": "", "seconds": 60, "changes": {"command": [sys.executable, "-c", code]}}
    with subprocess.Popen([sys.executable, "-P", judges.__file__], stdin=subprocess.PIPE, text=True) as hook:
        hook.stdin.write(json.dumps(order))
        hook.stdin.close()
        connection, _ = listener.accept()
        hook.terminate()
    assert hook.returncode == -signal.SIGTERM
    assert has_ended(connection)


@posix_only
def test_a_relative_path_starts_from_the_project(tmp_path):
    judges.install(tmp_path / "tools" / "judge", f"#!{sys.executable}\n{PRINT_VERDICT}")
    choice = choose(settings(command=["tools/judge"]), {"CLAUDE_PROJECT_DIR": str(tmp_path)}, "claude")
    assert choice.backend(REQUEST, 60).data == VERDICT


def test_a_file_that_cannot_be_started(tmp_path):
    program = judges.install(tmp_path / "judge", "not a program")
    with pytest.raises(JudgeError, match="could not be started"):
        choose(settings(command=[str(program)]), os.environ, "").backend(REQUEST, 60)
