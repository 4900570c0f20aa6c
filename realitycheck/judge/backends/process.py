"""Running a program that judges: bounded in time and output, and marked so that it cannot recurse."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from typing import IO, NamedTuple

from realitycheck.judge.backends.failures import LIVE_CHECK, failure, too_slow
from realitycheck.judge.backends.locate import search_path, without_batch_file
from realitycheck.judge.model import INSIDE_JUDGE
from realitycheck.text import decode, encodable

MAX_OUTPUT_BYTES = 8_000_000


class Deadline(NamedTuple):
    seconds: float
    at: float

    @classmethod
    def after(cls, seconds: float) -> Deadline:
        return cls(seconds, time.monotonic() + seconds)

    def check(self, who: str) -> None:
        if time.monotonic() >= self.at:
            raise too_slow(who, self.seconds)


class Finished(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str

    @property
    def complaint(self) -> str:
        """The line most likely to say what went wrong."""
        lines = (self.stderr.strip() or self.stdout.strip()).splitlines()
        errors = [line for line in lines if "error" in line.lower() and not line[:1].isspace()]
        return (errors or lines or [f"exit code {self.exit_code}, no output"])[-1]


def run(
    who: str, argv: list[str], stdin: str, cwd: str, env: Mapping[str, str], deadline: Deadline
) -> Finished:
    deadline.check(who)
    try:
        # Files, not pipes: a child that never reads, or a grandchild that holds on, cannot block us.
        with (
            tempfile.TemporaryFile() as given,
            tempfile.TemporaryFile() as out,
            tempfile.TemporaryFile() as err,
        ):
            given.write(encodable(stdin).encode())
            given.seek(0)
            child = subprocess.Popen(
                without_batch_file(argv, env),
                stdin=given,
                stdout=out,
                stderr=err,
                cwd=cwd,
                env={**env, INSIDE_JUDGE: "1"},
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            with _ended_on_leaving(child):
                _wait(who, child, (out, err), deadline)
            return Finished(child.returncode, _text(out), _text(err))
    except (OSError, ValueError) as error:
        raise failure(f"{who} could not be started", "Check its path and permissions.", str(error)) from error


def run_client(
    who: str, argv: list[str], prompt: str, folder: str, env: Mapping[str, str], deadline: Deadline
) -> Finished:
    """An npm client looks its ``node`` up on PATH: not in the project, and perhaps only beside itself."""
    path = os.pathsep.join([*search_path(env), os.path.dirname(argv[0])])
    return run(who, argv, prompt, folder, {**env, "PATH": path, "PWD": folder, "NO_COLOR": "1"}, deadline)


@contextlib.contextmanager
def scratch_folder(files: Mapping[str, str]) -> Iterator[str]:
    """A private folder that holds only ``files``, so that a client finds no project around it."""
    try:
        with tempfile.TemporaryDirectory(prefix="realitycheck-", ignore_cleanup_errors=True) as folder:
            for name, text in files.items():
                with open(os.path.join(folder, name), "wb") as file:
                    file.write(encodable(text).encode())
            yield folder
    except OSError as error:
        fix = "Check that the disk has room and can be written."
        raise failure("The judge's temporary files could not be written", fix, str(error)) from error


def _wait(
    who: str, child: subprocess.Popen[bytes], outputs: tuple[IO[bytes], ...], deadline: Deadline
) -> None:
    while True:
        running = child.poll() is None
        if any(os.fstat(output.fileno()).st_size > MAX_OUTPUT_BYTES for output in outputs):
            raise failure(f"{who} printed more than {MAX_OUTPUT_BYTES // 1_000_000} MB", LIVE_CHECK)
        if not running:
            return
        deadline.check(who)
        time.sleep(0.005)


def _text(output: IO[bytes]) -> str:
    output.seek(0)
    return decode(output.read(MAX_OUTPUT_BYTES))


@contextlib.contextmanager
def _ended_on_leaving(child: subprocess.Popen[bytes]) -> Iterator[None]:
    """The child has its own process group, so a host that cancels the hook would leave it spending."""

    def cancelled(number: int, frame: object) -> None:
        _end(child)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    watch = threading.current_thread() is threading.main_thread()
    watch = watch and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    if watch:
        signal.signal(signal.SIGTERM, cancelled)
    try:
        yield
    except BaseException:
        _end(child)
        child.wait()
        raise
    finally:
        if watch:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _end(child: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        if sys.platform == "win32":
            taskkill = os.path.join(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32", "taskkill.exe")
            subprocess.run([taskkill, "/F", "/T", "/PID", str(child.pid)], capture_output=True, timeout=5)
        else:
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()
