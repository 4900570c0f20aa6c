"""A copy of the plugin as a user would fetch it, and the packages to build its environment from."""

import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from importlib import metadata

from tests.support.needs import CHECKOUT

SHIPPED = (".claude-plugin", "hooks", "realitycheck", "requirements.lock", "README.md", "LICENSE")


def copy_source(folder):
    folder.mkdir()
    for name in SHIPPED:
        if (CHECKOUT / name).is_dir():
            shutil.copytree(
                CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", "types")
            )
        else:
            shutil.copy(CHECKOUT / name, folder)
    return folder


def pack_wheels(folder):
    """The locked packages, packed again from this environment, so that pip and uv need no network."""
    for line in (CHECKOUT / "requirements.lock").read_text(encoding="utf-8").splitlines():
        try:
            package = metadata.distribution(line.partition("==")[0])
        except metadata.PackageNotFoundError:  # it is for another system
            continue
        tag = package.read_text("WHEEL").rpartition("Tag: ")[2].split()[0]
        name = package.name.replace("-", "_").replace(".", "_")
        with zipfile.ZipFile(folder / f"{name}-{package.version}-{tag}.whl", "w") as wheel:
            for file in package.files:
                if file.parts[0] != ".." and file.suffix != ".pyc":
                    wheel.write(file.locate(), file.as_posix())
    return folder


def from_wheels(folder):
    """The variables that make pip and uv install from ``folder`` alone."""
    return {
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": str(folder),
        "UV_OFFLINE": "1",
        "UV_FIND_LINKS": str(folder),
    }


def tools(folder, *, python=True, uv=False):
    """A folder for PATH with what the launcher needs, and no realitycheck."""
    folder.mkdir(exist_ok=True)
    links = {name: shutil.which(name) for name in ("sh", "git", "mkdir", "mv", "rm")}
    if python:
        links["python3"] = links["python"] = sys._base_executable
    if uv:
        from uv import find_uv_bin

        links["uv"] = find_uv_bin()
    for name, target in links.items():
        (folder / name).symlink_to(target)
    return folder


def eventually(find, seconds=900):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


class Plugin:
    """Calls the plugin's hooks as the client does, through the commands in hooks.json."""

    def __init__(self, source, data, project, **env):
        self.source, self.data, self.project = source, data, project
        self.env = {
            "HOME": str(data.parent),
            "CLAUDE_PLUGIN_ROOT": str(source),
            "CLAUDE_PLUGIN_DATA": str(data),
            "CLAUDE_PROJECT_DIR": str(project),
            **{name: str(value) for name, value in env.items()},
        }

    def run(self, argv, stdin="", **env):
        options = {"cwd": self.project, "env": self.env | env, "capture_output": True, "encoding": "utf-8"}
        return subprocess.run(argv, input=stdin, timeout=120, **options)

    def send(self, event, session="s1", **fields):
        table = json.loads((CHECKOUT / "hooks" / "hooks.json").read_text(encoding="utf-8"))["hooks"]
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(self.project), **fields}
        return self.run(["/bin/sh", "-c", table[event][0]["hooks"][0]["command"]], json.dumps(payload))

    def hook(self, event, **fields):
        done = self.send(event, **fields)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout or "{}")

    def claim_falsely(self):
        """A prompt, a failing test and "all tests pass". Returns the reply to that stop."""
        assert self.hook("UserPromptSubmit", prompt="Fix add()") == {}
        call = {"tool_name": "Bash", "tool_input": {"command": "python -m unittest"}}
        assert self.hook("PostToolUseFailure", **call, error="Exit code 1\nFAILED (failures=1)") == {}
        return self.hook("Stop", last_assistant_message="All tests pass.")

    def launch(self, verb, stdin="", **env):
        done = self.run([self.source / "hooks" / "realitycheck", verb, "--session", "s1"], stdin, **env)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def slash(self, command, args="", origin="composer", **env):
        return self.launch(
            "slash", json.dumps({"command": command, "args": args, "origin": {"kind": origin}}), **env
        )

    def found(self, pattern):
        return sorted(self.data.glob(f"environments/*/{pattern}"))

    def await_build(self):
        eventually(lambda: self.found("ready") or self.found("failed"))
        assert self.found("ready"), self.found("build.log")[0].read_text()

    def borrow_environments(self, other):
        self.data.mkdir(parents=True, exist_ok=True)
        (self.data / "environments").symlink_to(other.data / "environments")
