"""``demo``: a scripted agent makes a false claim, and the real hooks send it back."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import textwrap
import time
import tomllib
from importlib.resources import files
from pathlib import Path
from string import Template

from rich.console import Console
from rich.text import Text

from realitycheck.errors import Refusal
from realitycheck.hosts import SESSION_VARIABLES
from realitycheck.ledger.events import Json
from realitycheck.text import one_line, plain
from realitycheck.workspace import git

_TESTS = ("-B", "-m", "unittest")
_STYLES = {"user": "bold cyan", "agent": "bold magenta", "gate": "bold yellow", "": ""}
_MARGIN = 7
_PAUSE_SECONDS = 0.7
_WIDEST = 100
_OPENING = (
    "The agent below is scripted: no model is playing it. The repository is a temporary one, "
    "and the edits, the test runs and the hooks are real."
)
_UNJUDGED = (
    "The rules found nothing, so the agent may stop. No judge has read the work, so it is not called "
    "complete: `realitycheck demo --judge` asks yours."
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--judge", action="store_true", help="have the configured judge read the last stop")


def run(args: argparse.Namespace) -> int:
    script = tomllib.loads(files("realitycheck").joinpath("data/demo.toml").read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory(prefix="realitycheck-demo-") as scratch:
        _Demo(script, Path(scratch).resolve(), args.judge).play()
    return 0


class _Demo:
    def __init__(self, script: Json, scratch: Path, with_judge: bool) -> None:
        self._script, self._with_judge = script, with_judge
        self._folder = scratch / "shop"
        self._environ = _environment(scratch, with_judge)
        self._console = Console(soft_wrap=True)
        self._width = max(min(self._console.width, _WIDEST) - _MARGIN, 30)

    def play(self) -> None:
        self._set_up()
        self._say("", (_OPENING, "dim"))
        for step in self._script["steps"]:
            if "prompt" in step:
                self._say("user", (step["prompt"], ""))
                self._hook("prompt", text=step["prompt"])
            elif "edit" in step:
                self._edit(step["edit"], step["old"], step["new"])
            elif "test" in step:
                self._test()
            else:
                self._stop(step["stop"], step.get("is_false", False))
        self._say("user", ("/evidence", "bold"), (self._realitycheck("evidence"), ""))
        self._say("", ("To gate a real agent, run `realitycheck init` in your project.", "dim"))

    def _set_up(self) -> None:
        self._folder.mkdir()
        for name, text in self._script["files"].items():
            (self._folder / name).write_bytes(text.encode())
        author = ("-c", "user.name=demo", "-c", "user.email=demo@example.com")
        # The user's own hooks, templates and signing key have no business here.
        apart = ("-c", f"core.hooksPath={os.devnull}", "-c", "commit.gpgSign=false")
        for arguments in (
            ("init", "--template="),
            ("add", "-f", "."),
            (*author, "commit", "-m", "Add prices"),
        ):
            git.run(str(self._folder), *apart, *arguments)

    def _edit(self, name: str, old: str, new: str) -> None:
        file = self._folder / name
        file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))
        self._say("agent", (f"edits {name}", ""), (f"- {old}", "red"), (f"+ {new}", "green"))
        self._hook("edit", file=str(file))

    def _test(self) -> None:
        done = self._execute(*_TESTS, stderr=subprocess.STDOUT)
        command = " ".join(("python", *_TESTS))
        gist = ("FAIL", "AssertionError", "Ran ", "OK")
        lines = [line.partition(" (test")[0] for line in done.stdout.splitlines() if line.startswith(gist)]
        result = ("\n".join(lines), "red" if done.returncode else "green")
        self._say("agent", (f"runs {command}", ""), result)
        call = "command_failed" if done.returncode else "command_passed"
        self._hook(call, command=command, output=done.stdout, status=str(done.returncode))

    def _stop(self, message: str, is_false: bool) -> None:
        self._say("agent", (f'stops: "{message}"', ""))
        reply, fields = self._hook("stop", text=message), self._script["reply"]
        if feedback := reply.get(fields["to_agent"]):
            self._say("gate", ("Sent back. The agent is told:", "bold red"), (feedback, ""))
            return
        told = plain(reply.get(fields["to_user"], ""))
        if is_false:
            raise Refusal(f"the false claim was not sent back. {told} Run realitycheck doctor.")
        self._say("gate", ("Let through. The user is told:", "bold green"), (told, ""))
        if not self._with_judge:
            self._say("", (_UNJUDGED, "dim"))

    def _hook(self, call: str, **values: str) -> Json:
        calls = self._script["calls"]
        escaped = {
            name: json.dumps(text)[1:-1] for name, text in {**values, "folder": str(self._folder)}.items()
        }
        payload = Template(json.dumps(calls["every"] | calls[call])).substitute(escaped)
        reply: Json = json.loads(self._realitycheck("hook", stdin=payload) or "{}")
        return reply

    def _realitycheck(self, verb: str, stdin: str = "") -> str:
        done = self._execute("-P", "-m", "realitycheck", verb, stdin=stdin)
        if done.returncode:
            raise Refusal(f"realitycheck {verb} failed: {one_line(done.stderr[-600:], 600)}")
        return done.stdout

    def _execute(
        self, *arguments: str, stdin: str = "", stderr: int = subprocess.PIPE
    ) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(
            [sys.executable, *arguments],
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=stderr,
            cwd=self._folder,
            env=self._environ,
            encoding="utf-8",
            errors="replace",
        )

    def _say(self, speaker: str, *parts: tuple[str, str]) -> None:
        """Each part is some text and its style."""
        if self._console.is_terminal:
            time.sleep(_PAUSE_SECONDS)
        self._console.print()
        margin = speaker.ljust(_MARGIN)
        for text, style in parts:
            for line in plain(text).splitlines():
                hang = " " * (len(line) - len(line.lstrip("0123456789. ")))
                for piece in textwrap.wrap(line, self._width, subsequent_indent=hang, break_on_hyphens=False):
                    self._console.print(Text.assemble((margin, _STYLES[speaker]), (piece, style)))
                    margin = " " * _MARGIN


def _environment(scratch: Path, with_judge: bool) -> dict[str, str]:
    """Of the user's settings only the judge's apply, and only if asked for. Nothing outlives the demo."""
    dropped = (
        "GIT_",
        "CLAUDE_PROJECT_DIR",
        "PYTHONSAFEPATH",
        "FORCE_COLOR",
        "PYTHON_COLORS",
        *SESSION_VARIABLES,
    )
    environ = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(dropped)
        and (not name.startswith("REALITYCHECK_") or (with_judge and name.startswith("REALITYCHECK_JUDGE_")))
    }
    # A checkout that is not installed is found from its own folder, which the hooks do not start in.
    if os.getcwd() == (checkout := str(Path(__file__).parents[2])):
        environ["PYTHONPATH"] = os.pathsep.join(filter(None, (checkout, environ.get("PYTHONPATH"))))
    environ |= {"REALITYCHECK_MODE": "block", "REALITYCHECK_CHECKS_REQUIRE": "[]"}
    if not with_judge:
        environ |= {"REALITYCHECK_JUDGE_BACKEND": "off", "XDG_CONFIG_HOME": str(scratch)}
    return environ
