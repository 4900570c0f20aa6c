"""Runs git read-only: no locks, no lazy fetches, and none of the caller's ``GIT_*`` redirections."""

from __future__ import annotations

import os
import sys
import time

from realitycheck.errors import Problem

SECONDS = 10  # for one call, or for all the calls of one fingerprint
OUTPUT_BYTES = 48_000_000
_KEPT_VARIABLES = ("GIT_CONFIG", "GIT_EXEC_PATH")
_PIPE_BYTES = 8_000  # what every platform's pipe takes without a reader


class NoFingerprint(Problem):
    """The content of the work tree cannot be established."""


class GitMissing(NoFingerprint):
    pass


def environment() -> dict[str, str]:
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_KEPT_VARIABLES)
    }
    return {**kept, "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0"}


def run(folder: str, *arguments: str, stdin: bytes = b"", deadline: float | None = None) -> bytes:
    """``deadline`` is a reading of ``time.monotonic``."""
    argv = ["git", "-C", folder, *arguments]
    verb = next(word for word in arguments if not word.startswith("-") and "=" not in word)
    deadline = deadline or time.monotonic() + SECONDS
    try:
        if time.monotonic() >= deadline:
            raise TimeoutError
        if sys.platform == "win32" or len(stdin) > _PIPE_BYTES:
            status, output, errors = _run_portably(argv, stdin, deadline)
        else:
            status, output, errors = _spawn(argv, stdin, deadline)
    except FileNotFoundError:
        raise GitMissing("git is not on the PATH. Install it.") from None
    except TimeoutError:
        raise NoFingerprint(
            f"git {verb} took over {SECONDS} s or printed too much in {folder}. "
            "Add large untracked folders to .gitignore."
        ) from None
    except OSError as error:
        raise NoFingerprint(f"git cannot be started: {error.strerror}. Run realitycheck doctor.") from None
    if status != 0:
        cause = " ".join(errors.decode(errors="replace").split())[:500]
        raise NoFingerprint(f"git {verb} failed in {folder}: {cause}")
    return output


def _run_portably(argv: list[str], stdin: bytes, deadline: float) -> tuple[int, bytes, bytes]:
    import subprocess

    seconds = deadline - time.monotonic()
    try:
        done = subprocess.run(argv, input=stdin, capture_output=True, env=environment(), timeout=seconds)
    except subprocess.TimeoutExpired:
        raise TimeoutError from None
    return done.returncode, done.stdout, done.stderr


def _spawn(argv: list[str], stdin: bytes, deadline: float) -> tuple[int, bytes, bytes]:
    """As ``subprocess.run``, whose import alone costs more than git takes in a small repository."""
    import select

    (child_in, feed), (out, child_out), (err, child_err) = os.pipe(), os.pipe(), os.pipe()
    os.write(feed, stdin)
    os.close(feed)
    child_ends = (child_in, child_out, child_err)
    received = {out: bytearray(), err: bytearray()}
    try:
        try:
            wiring = [(os.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate(child_ends)]
            child = os.posix_spawnp("git", argv, environment(), file_actions=wiring)
        finally:
            for end in child_ends:
                os.close(end)
        open_ends = [out, err]
        while open_ends:
            ready = select.select(open_ends, [], [], max(0, deadline - time.monotonic()))[0]
            if not ready or time.monotonic() > deadline or sum(map(len, received.values())) > OUTPUT_BYTES:
                os.kill(child, 9)
                os.waitpid(child, 0)
                raise TimeoutError
            for end in ready:
                chunk = os.read(end, 1 << 16)
                received[end] += chunk
                if not chunk:
                    open_ends.remove(end)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    finally:
        os.close(out)
        os.close(err)
    return status, bytes(received[out]), bytes(received[err])
