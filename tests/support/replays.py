"""Runs ``realitycheck replay``, and makes input for it."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from realitycheck.commands.parser import dispatch
from tests.support.needs import CHECKOUT
from tests.support.transcripts import ROOT, assistant, bash, call, user

SAMPLE = CHECKOUT / "tests" / "replay" / "capture" / "format-1.jsonl"
SECRET = "ghp_" + "a1B2c3D4e5F6" * 3


class Replayed(NamedTuple):
    code: int
    stdout: str
    stderr: str

    @property
    def sessions(self):
        return json.loads(self.stdout)["sessions"]

    @property
    def ending(self):
        (session,) = self.sessions
        return session["outcome"]

    @property
    def stops(self):
        return [stop for session in self.sessions for stop in session["stops"]]

    @property
    def outcomes(self):
        return [stop["outcome"] for stop in self.stops]


def replay_as_text(*arguments):
    with redirect_stdout(io.StringIO()) as stdout, redirect_stderr(io.StringIO()) as stderr:
        try:
            code = dispatch(["replay", *map(str, arguments)])
        except SystemExit as usage:
            code = usage.code
    return Replayed(code, stdout.getvalue(), stderr.getvalue())


def replay(*arguments):
    return replay_as_text("--json", *arguments)


def export(agent, path):
    done = agent.cli("export", "--out", path, "--session", agent.session)
    assert done.returncode == 0, done.stderr
    return path


def records_of(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def answer_briefs(briefs, verdicts, reply):
    """``reply`` makes a verdict from a prompt."""
    verdicts.mkdir(exist_ok=True)
    for brief in briefs.iterdir():
        answer = reply(json.loads(brief.read_bytes())["prompt"])
        (verdicts / brief.name).write_text(json.dumps(answer), encoding="utf-8")
    return verdicts


def turn(
    request="Fix the cart", passing=True, message="Fixed. All tests pass.", file="cart.py", text="X = 1\n"
):
    """One turn of a Claude Code transcript: a new file, a test run and a final message."""
    return [
        user(request),
        *call("Write", {"file_path": f"{ROOT}/{file}", "content": text}, details={"type": "create"}),
        *bash(
            "pytest", "1 passed in 0.1s" if passing else "Exit code 1\n1 failed in 0.1s", failed=not passing
        ),
        assistant(message, "end_turn"),
    ]
