"""Builds the plugin's environment from requirements.lock. It runs in the background, one at a time."""

import compileall
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from realitycheck.errors import Problem
from realitycheck.ledger.redact import redact
from realitycheck.plugin.environment import LOCK, PACKAGES, SOURCE, Environment, replace
from realitycheck.text import one_line

_STEP_SECONDS = 900
_UNUSED_SECONDS = 14 * 24 * 3600
# These would send the packages elsewhere, or mix the project's code into the installer.
_DROPPED_VARIABLES = ("PYTHON", "VIRTUAL_ENV", "PIP_TARGET", "PIP_PREFIX", "PIP_USER", "PIP_ROOT")
_SMOKE_TEST = (
    f"import sys, sysconfig, {', '.join(PACKAGES)}\n"
    "sys.stdout.buffer.write(sysconfig.get_path('purelib').encode('utf-8', 'surrogateescape'))"
)


def build(environment: Environment) -> None:
    with _only_builder(Path(environment.folder)) as is_ours:
        if not is_ours or environment.built():
            return
        try:
            _build(environment)
        except (Problem, OSError) as problem:
            replace(environment.failed, str(problem).rstrip(".") + ".")
            return
        Path(environment.failed).unlink(missing_ok=True)
        _remove_unused(Path(environment.folder))


@contextmanager
def _only_builder(folder: Path) -> Iterator[bool]:
    """SQLite's lock works on every system, and ends with its process, however that ends."""
    folder.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / "lock", timeout=1, isolation_level=None)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            yield False
        else:
            yield True


def _build(environment: Environment) -> None:
    log = Path(environment.log)
    log.write_bytes(b"")
    compileall.compile_dir(os.path.join(SOURCE, "realitycheck"), quiet=2)
    if uv := _find_uv():
        with suppress(Problem):  # pip may know of a mirror that uv does not
            return _attempt(environment, uv, log)
    return _attempt(environment, None, log)


def _find_uv() -> str | None:
    folders = [*os.get_exec_path(), os.path.expanduser("~/.local/bin")]
    return shutil.which("uv", path=os.pathsep.join(filter(os.path.isabs, folders)))


def _attempt(environment: Environment, uv: str | None, log: Path) -> None:
    """Each attempt has a folder of its own, since a killed builder's installer may still be writing."""
    for abandoned in Path(environment.folder).glob("venv-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    venv = tempfile.mkdtemp(prefix="venv-", dir=environment.folder)
    python = os.path.join(venv, *(("Scripts", "python.exe") if os.name == "nt" else ("bin", "python")))
    pinned = ["--no-deps", "--requirement", LOCK]
    no_venv = "Install uv, or Python's venv module (python3-venv on Debian and Ubuntu)"
    no_packages = "Check the network, and pip's or uv's index settings"
    if uv:
        _run([uv, "venv", "--no-project", "--python", sys.executable, venv], log, no_venv)
        _run([uv, "pip", "install", "--python", python, "--compile-bytecode", *pinned], log, no_packages)
    else:
        _run([sys.executable, "-I", "-m", "venv", venv], log, no_venv)
        options = ["--compile", "--prefer-binary", "--no-input", "--disable-pip-version-check"]
        _run([python, "-I", "-m", "pip", "install", *options, *pinned], log, no_packages)
    packages = _run([python, "-I", "-c", _SMOKE_TEST], log, "Install realitycheck yourself, as in its README")
    replace(os.path.join(packages, "realitycheck.pth"), f"import sys; sys.path.append({SOURCE!a})\n")
    replace(environment.ready, f"{python}\n{packages}")


def _run(command: list[str], log: Path, fix: str) -> str:
    environ = {name: value for name, value in os.environ.items() if not name.startswith(_DROPPED_VARIABLES)}
    environ["GIT_PYTHON_REFRESH"] = "quiet"  # GitPython's import fails where git is missing
    try:
        done = subprocess.run(command, env=environ, capture_output=True, timeout=_STEP_SECONDS)
    except subprocess.TimeoutExpired:
        raise Problem(f"a step took over {_STEP_SECONDS // 60} minutes. {fix}") from None
    output, errors = (stream.decode("utf-8", "replace") for stream in (done.stdout, done.stderr))
    with log.open("a", encoding="utf-8", errors="replace") as file:
        file.write(redact(f"$ {' '.join(command)}\n{output}{errors}\n"))
    if done.returncode:
        raise Problem(f"{_gist(errors or output) or f'exit {done.returncode}'}. {fix}")
    return output


def _gist(output: str) -> str:
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    errors = [line for line in lines if "error" in line.partition(":")[0].lower()]
    gist = errors[-1] if errors else " ".join(lines[:2])
    return one_line(redact(gist), 160).removeprefix("ERROR: ").rstrip(".")


def _remove_unused(current: Path) -> None:
    """Each session's start touches its environment's folder, so one that is still in use stays."""
    for folder in current.parent.iterdir():
        with suppress(OSError):
            if folder != current and time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(folder)
