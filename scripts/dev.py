"""Set up .venv and run a development task. Needs only Python 3.11+ and git.

usage: python scripts/dev.py TASK

  test [PYTEST ARGS]  run the tests, on every core
  lint                check style, types, import order and the generated files
  demo [ARGS]         run `realitycheck demo`
  lock [UV ARGS]      rewrite the lock files from pyproject.toml; add --upgrade for new versions
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
VENV = CHECKOUT / ".venv"
SCRIPTS = VENV / ("Scripts" if sys.platform == "win32" else "bin")
RUNTIME_LOCK = "requirements.lock"
DEV_LOCK = "requirements-dev.lock"


def run(program: str, *arguments: str) -> int:
    """Run one of the environment's programs as if the environment were activated."""
    path = os.pathsep.join([str(SCRIPTS), os.environ.get("PATH", os.defpath)])
    return subprocess.call(
        [str(SCRIPTS / program), *arguments], cwd=CHECKOUT, env={**os.environ, "PATH": path}
    )


def has_pip() -> bool:
    try:
        return subprocess.run([SCRIPTS / "python", "-c", "import pip"], capture_output=True).returncode == 0
    except OSError:
        return False


def create_environment() -> None:
    # Also completes one that was left half made, or that uv made without pip.
    if not has_pip() and subprocess.call([sys.executable, "-m", "venv", VENV]):
        sys.exit("Could not create .venv. On Debian and Ubuntu, install the package python3-venv.")


def set_up(lock: str) -> None:
    """Install ``lock`` and the project, unless that was done and nothing has changed since."""
    inputs = b"".join((CHECKOUT / name).read_bytes() for name in (lock, "pyproject.toml"))
    digest = hashlib.sha256(inputs + os.fsencode(CHECKOUT)).hexdigest()
    stamp = VENV / f"{lock}.installed"
    if stamp.exists() and stamp.read_text(encoding="utf-8") == digest:
        return
    print(f"Installing {lock} into .venv ...", file=sys.stderr, flush=True)
    create_environment()
    if run("python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", lock, "-e", "."):
        sys.exit(f"Could not install {lock}. Fix what pip reports above, or delete .venv, and try again.")
    stamp.write_text(digest, encoding="utf-8")


def test(arguments: list[str]) -> int:
    set_up(DEV_LOCK)
    return run("python", "-m", "pytest", "--numprocesses", "auto", *arguments)


def lint(arguments: list[str]) -> int:
    if arguments:
        return usage()
    set_up(DEV_LOCK)
    checks = [
        ["ruff", "check", "."],
        ["ruff", "format", "--check", "."],
        ["mypy"],
        ["lint-imports"],
        ["python", "scripts/generate.py", "--check"],
    ]
    failed = [" ".join(check) for check in checks if run(*check)]
    for check in failed:
        print(f"Failed: {check}", file=sys.stderr)
    return 1 if failed else 0


def demo(arguments: list[str]) -> int:
    set_up(RUNTIME_LOCK)
    return run("realitycheck", "demo", *arguments)


def lock(arguments: list[str]) -> int:
    if not any(SCRIPTS.glob("uv*")):  # the old lock may no longer fit pyproject.toml, so avoid it if we can
        create_environment()
        run("python", "-m", "pip", "install", "--quiet", "--constraint", DEV_LOCK, "uv")
    resolve = ["uv", "pip", "compile", "pyproject.toml", "--quiet", "--universal", "--python-version", "3.11"]
    resolve += ["--no-header", "--no-annotate", *arguments]
    return run(*resolve, "-o", RUNTIME_LOCK) or run(
        *resolve, "--group", "dev", "-c", RUNTIME_LOCK, "-o", DEV_LOCK
    )


def usage() -> int:
    print(__doc__, file=sys.stderr)
    return 2


def main(argv: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is the first thing that a new user runs
        sys.exit(f"realitycheck needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if argv in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    tasks = {task.__name__: task for task in (test, lint, demo, lock)}
    return tasks[argv[0]](argv[1:]) if argv and argv[0] in tasks else usage()


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
