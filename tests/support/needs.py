"""What some tests need of the machine. Call these from a test or a fixture.

A missing prerequisite skips the test and says why. With TESTS_REQUIRE_TOOLS=1 it fails instead, so
that a machine which is meant to run everything cannot pass by skipping.
"""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
CLIENTS = CHECKOUT / "tests" / "clients" / "node_modules" / ".bin"
LOCAL_TOOLS = CHECKOUT / ".tools" / "bin"
ADMIN_PATH = os.pathsep.join([os.environ.get("PATH", os.defpath), "/usr/sbin", "/sbin"])


def missing(what):
    import pytest  # not at the top: each run of a client starts a process that imports this module

    if os.environ.get("TESTS_REQUIRE_TOOLS") == "1":
        pytest.fail(f"needs {what}, and TESTS_REQUIRE_TOOLS=1 allows no skip", pytrace=False)
    pytest.skip(f"needs {what}")


def program(name, *other_names):
    """The path of a program such as tmux, actionlint or git-lfs."""
    for candidate in (name, *other_names):
        if found := shutil.which(candidate) or shutil.which(candidate, path=LOCAL_TOOLS):
            return found
    return missing(f"{name} on PATH")


def bash():
    if sys.platform == "win32":  # the one on PATH there is the launcher of WSL
        missing("bash on a POSIX system")
    return program("bash")


def chromium():
    # Chrome goes first because Ubuntu's "chromium" may be only a stub that offers a snap.
    return shutil.which("google-chrome") or program("chromium", "chromium-browser")


def client(name):
    """The path of a pinned client: claude, codex or gemini."""
    program("node")
    return shutil.which(name, path=CLIENTS) or missing(f"the {name} client: run `npm ci` in tests/clients")


def namespaces():
    """The words to put before a command to give it a network of its own."""
    if sys.platform != "linux":
        missing("Linux network namespaces")
    prefix = ["unshare", "--net", *([] if os.geteuid() == 0 else ["--map-root-user"])]
    if problem := _namespace_problem(*prefix):
        missing(f"network namespaces, unshare and ip ({problem})")
    return prefix


@functools.cache
def _namespace_problem(*prefix):
    command = [*prefix, "ip", "link", "set", "lo", "up"]
    try:
        done = subprocess.run(command, env={"PATH": ADMIN_PATH}, capture_output=True, encoding="utf-8")
    except OSError as error:
        return str(error)
    return done.returncode and (done.stderr.strip() or f"exit {done.returncode}")
