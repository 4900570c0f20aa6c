"""Start a client, or any program in its place, in a network namespace of its own."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from tests.support import needs
from tests.support.clients import homes
from tests.support.clients.result import Result

SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin"]


class Client:
    name: str

    def __init__(self, home):
        needs.namespaces()
        self.executable = needs.client(self.name)
        self.home = Path(home).resolve()

    def ask(self, project, prompt, script, *, args=(), **options):
        """Send one prompt, headless, with the tools allowed."""
        return self.run(project, script, args=self._headless(prompt, args), **options)

    def run(self, project, script, *, args=(), **options):
        return self.execute([self.executable, *args], project, script, **options)

    def execute(self, argv, project, script, *, stdin="", keys=None, env=(), timeout=120, tools_on_path=True):
        if keys is not None:
            needs.program("tmux")
        project = Path(project).resolve()
        return _isolated(
            argv=[str(word) for word in argv],
            cwd=str(project),
            env=self._environment(project, tools_on_path) | dict(env),
            turns=list(script),
            stdin=stdin,
            keys=keys,
            timeout=timeout,
        )

    def _environment(self, project, tools_on_path):
        (self.home / "tmp").mkdir(parents=True, exist_ok=True)
        path = SYSTEM_PATH
        if tools_on_path:
            node = Path(shutil.which("node")).parent
            path = [sysconfig.get_path("scripts"), needs.CLIENTS, node, *path]
        return {
            "PATH": os.pathsep.join(map(str, path)),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "HOME": str(self.home),
            "TMPDIR": str(self.home / "tmp"),
            **getattr(homes, self.name)(self.home, project),
        }


class Claude(Client):
    name = "claude"
    resume = ("--continue",)

    def shell(self, command, **options):
        return {"name": "Bash", "input": {"command": command, **options}}

    def _headless(self, prompt, args):
        return ["-p", prompt, *args, "--allowedTools", "Bash,Edit,Write,Read,Agent"]


class Codex(Client):
    name = "codex"
    resume = ("resume", "--last")

    def shell(self, command, **options):
        return {"name": "exec_command", "input": {"cmd": command, "login": False, **options}}

    def trust_hooks(self, project):
        """Codex skips hooks until the user has trusted them."""
        program = Path(__file__).with_name("codex_trust.py")
        result = self.execute([sys.executable, program, self.executable], project, [])
        assert result.returncode == 0, result

    def _headless(self, prompt, args):
        return ["exec", "--sandbox", "workspace-write", *args, prompt]


class Gemini(Client):
    name = "gemini"
    resume = ("--resume", "latest")

    def shell(self, command, **options):
        return {"name": "run_shell_command", "input": {"command": command, **options}}

    def _headless(self, prompt, args):
        return ["--approval-mode", "yolo", *args, "-p", prompt]


def _isolated(**run):
    done = subprocess.run(
        [*needs.namespaces(), sys.executable, "-m", "tests.support.clients.inside"],
        input=json.dumps(run),
        capture_output=True,
        encoding="utf-8",
        cwd=needs.CHECKOUT,
        env={"PATH": needs.ADMIN_PATH},
    )
    if done.returncode != 0:
        raise RuntimeError(f"the isolated run failed: {done.stderr.strip()}")
    return Result(**json.loads(done.stdout))
