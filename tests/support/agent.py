"""Plays Claude Code's part: really runs commands and edits files, and calls a real hook process."""

import json
import os
import shlex
import subprocess
import sys
import time
import uuid
from pathlib import Path

from tests.support import needs

PROGRAM = [sys.executable, "-m", "realitycheck"]
RUN_TESTS = f"{shlex.quote(Path(sys.executable).as_posix())} -B -m unittest"

_JUDGE = """import json, pathlib, sys
folder = pathlib.Path(__file__).parent
asked = len(list(folder.glob("request-*.json")))
(folder / f"request-{asked:03}.json").write_bytes(sys.stdin.buffer.read())
replies = json.loads((folder / "replies.json").read_text())
print(json.dumps(replies[min(asked, len(replies) - 1)]))
"""


def verdict(*requirements, stop="finished", **fields):
    defaults = {"claims_passing": [], "admits_problems": False, "summary": "", "read": []}
    return {"requirements": list(requirements), "stop": stop, **defaults, **fields}


def unmet(quote, confidence=0.99, evidence="It is not in the diff.", next_step="Do it."):
    return {
        "quote": quote,
        "status": "unmet",
        "confidence": confidence,
        "evidence": evidence,
        "next_step": next_step,
    }


def met(quote):
    return {**unmet(quote, evidence="It is in the diff.", next_step=""), "status": "met"}


class ScriptedJudge:
    """A program for the command backend. It gives its replies in order, and then repeats the last."""

    def __init__(self, folder, *replies):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "judge.py").write_text(_JUDGE)
        (self.folder / "replies.json").write_text(json.dumps(replies))
        command = shlex.join([Path(sys.executable).as_posix(), (self.folder / "judge.py").as_posix()])
        self.env = {"REALITYCHECK_JUDGE_BACKEND": "command", "REALITYCHECK_JUDGE_COMMAND": command}

    @property
    def briefs(self):
        return [
            json.loads(file.read_bytes())["prompt"] for file in sorted(self.folder.glob("request-*.json"))
        ]


class Agent:
    def __init__(self, folder, session=None, **env):
        self.project = self.cwd = Path(folder)
        self.session = session or str(uuid.uuid4())
        self.env = {"REALITYCHECK_JUDGE_BACKEND": "off", **env}
        self.transcript = ""
        self._turn = ""
        self._was_sent_back = False

    def judged_by(self, *replies):
        judge = ScriptedJudge(Path.home() / f"judge-{uuid.uuid4().hex}", *replies)
        self.env.update(judge.env)
        return judge

    def cli(self, *arguments, stdin="", **env):
        environment = {**os.environ, **self.env, **env}
        return subprocess.run(
            [*PROGRAM, *map(str, arguments)],
            input=stdin,
            cwd=self.project,
            env=environment,
            capture_output=True,
            encoding="utf-8",
        )

    def json(self, *arguments):
        done = self.cli(*arguments, "--json", "--session", self.session)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def hook(self, event, **fields):
        common = {"session_id": self.session, "cwd": str(self.cwd), "transcript_path": str(self.transcript)}
        payload = json.dumps({**common, "hook_event_name": event, "prompt_id": self._turn, **fields})
        done = self.cli("hook", stdin=payload, CLAUDE_PROJECT_DIR=str(self.project))
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout or "{}")

    def prompt(self, text, mid_turn=False):
        if not mid_turn:
            self._turn, self._was_sent_back = str(uuid.uuid4()), False
        return self.hook("UserPromptSubmit", prompt=text)

    def tool(self, name, arguments, event="PostToolUse", **fields):
        fields.setdefault("tool_use_id", f"toolu_{uuid.uuid4().hex}")
        return self.hook(event, tool_name=name, tool_input=arguments, **fields)

    def write(self, name, text, **fields):
        file = self.cwd / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return self.tool("Write", {"file_path": str(file)}, tool_response={}, duration_ms=1, **fields)

    def run(self, command, **fields):
        began = time.monotonic()
        done = subprocess.run(
            [needs.bash(), "-c", command],
            cwd=self.cwd,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        return self.ran(
            command, done.stdout, done.returncode, duration_ms=(time.monotonic() - began) * 1000, **fields
        )

    def ran(self, command, output="", exit_code=0, **fields):
        """Report a command without running it."""
        if exit_code:
            error = f"Exit code {exit_code}\n{output}"
            return self.tool("Bash", {"command": command}, "PostToolUseFailure", error=error, **fields)
        return self.tool("Bash", {"command": command}, tool_response={"stdout": output}, **fields)

    def stop(self, message, **fields):
        fields.setdefault("stop_hook_active", self._was_sent_back)
        reply = self.hook("Stop", last_assistant_message=message, **fields)
        self._was_sent_back = reply.get("decision") == "block"
        return reply

    @property
    def outcome(self):
        return self.json("status")["outcome"]

    @property
    def rules(self):
        return [finding["rule"] for finding in self.json("status")["findings"]]
