"""The process inside the namespace: serve the script, run the program, print the Result."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from dataclasses import asdict

from tests.support.clients import terminal
from tests.support.clients.endpoint import Endpoint
from tests.support.clients.result import Result
from tests.support.clients.script import Script


def run_headless(argv, cwd, env, stdin, timeout):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    program = subprocess.Popen(
        argv, cwd=cwd, env=env, encoding="utf-8", errors="replace", start_new_session=True, **pipes
    )
    try:
        stdout, stderr = program.communicate(stdin, timeout=timeout)
    except subprocess.TimeoutExpired:
        os.killpg(program.pid, signal.SIGKILL)
        return Result(None, *program.communicate(), timed_out=True)
    return Result(program.returncode, stdout, stderr)


def run(turns, stdin, keys, **launch):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    script = Script(turns)
    threading.Thread(target=Endpoint(script).serve_forever, daemon=True).start()
    started = time.monotonic()
    result = run_headless(stdin=stdin, **launch) if keys is None else terminal.run(keys=keys, **launch)
    result.seconds = round(time.monotonic() - started, 3)
    result.requests, result.unused_turns = script.requests, script.unused
    return result


if __name__ == "__main__":
    json.dump(asdict(run(**json.load(sys.stdin))), sys.stdout)
