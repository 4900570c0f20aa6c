"""The plugin's own virtual environment: where it is, and whether it is ready. Read at every event."""

from __future__ import annotations

import os
import sys
import time
import zlib

from realitycheck import __version__

SOURCE = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
LOCK = os.path.join(SOURCE, "requirements.lock")
START = [sys.executable, "-I", "-S", os.path.join(SOURCE, "hooks", "start.py")]
PACKAGES = ("anthropic", "git", "jinja2", "mcp", "rich", "tomli_w", "tree_sitter", "tree_sitter_bash")
_RETRY_SECONDS = 60


class Environment:
    """There is one for each version, set of packages and interpreter. It holds only the dependencies."""

    def __init__(self, data: str) -> None:
        with open(LOCK, "rb") as file:
            digest = zlib.crc32(file.read() + ascii((SOURCE, START[0], sys.version_info[:2])).encode())
        self.data = data
        self.folder = os.path.join(data, "environments", f"{__version__}-{digest:08x}")
        self.ready = os.path.join(self.folder, "ready")  # two lines: its Python, and its packages' folder
        self.failed = os.path.join(self.folder, "failed")
        self.log = os.path.join(self.folder, "build.log")

    def built(self) -> tuple[str, str] | None:
        python, _, packages = _read(self.ready).partition("\n")
        return (python, packages) if os.path.isdir(packages) else None

    def activate(self) -> bool:
        """Make its packages importable in this process, if it is ready."""
        if not (built := self.built()):
            return False
        import site

        site.addsitedir(built[1])
        sys.executable = built[0]  # for the commands that start realitycheck again
        return True

    def failure(self) -> str:
        return _read(self.failed)

    def why_not_ready(self) -> str:
        if failure := self.failure():
            return f"the plugin's set-up failed, and will be tried again. {failure} The log is {self.log}"
        return "the plugin is setting up, once for this version. Prompts and checks are still recorded."

    def start_build(self, *, is_urgent: bool = False) -> None:
        """Returns at once. A builder that finds another at work leaves, so this also heals a killed build."""
        import subprocess

        try:
            if not is_urgent and 0 <= time.time() - os.path.getmtime(self.failed) < _RETRY_SECONDS:
                return
        except OSError:
            pass
        os.makedirs(self.folder, exist_ok=True)
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        subprocess.Popen(
            [*START, "build", "--plugin"],
            cwd=self.folder,  # so that no installer reads the project's configuration
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=flags,
        )


def _read(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return file.read().decode("utf-8", "surrogateescape")
    except OSError:
        return ""


def replace(path: str, text: str, mode: int = 0o600) -> None:
    """Write a file so that no reader sees half of it."""
    draft = f"{path}.{os.getpid()}"
    with open(draft, "wb") as file:
        file.write(text.encode("utf-8", "surrogateescape"))
    os.chmod(draft, mode)
    os.replace(draft, path)
