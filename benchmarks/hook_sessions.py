"""The made-up repositories and Claude Code sessions that hook_speed.py measures."""

import io
import itertools
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, redirect_stdout
from pathlib import Path

from realitycheck.commands.hook import answer_stdin
from realitycheck.ledger.store import Ledger
from realitycheck.live import settings
from realitycheck.live.session import Session

SESSION = "5b0c7a1e-bench"
MODULES = 200  # of real size, for the agent to edit; the other files only have to be there
REQUEST = "Round every order total to whole cents, keep the old API working, and run the tests."
FINAL_MESSAGE = "Totals are now rounded to whole cents, and the old API still works. All 412 tests pass."
_FUNCTION = '''
def total_{n}(order, discount=0):
    """The price of an order in module {module}, after its discount."""
    lines = [line.price * line.quantity for line in order.lines if line.key != "gift"]
    if not lines:
        raise ValueError("an order needs at least one line")
    return sum(lines) - discount
'''
_TEST = """
def test_total_{n}(order):
    assert total_{n}(order, discount={module}) == 1200 - {module}
"""
_PROGRESS = "".join(f"tests/test_orders_{n}.py {'.' * 14} [{n * 3:3}%]\n" for n in range(30))
_HEADER = "===== test session starts =====\nplatform linux -- Python 3.11.7, pytest-8.3.2\n"
_PASSED = f"{_HEADER}collected 412 items\n\n{_PROGRESS}\n===== 412 passed in 3.21s =====\n"
_FAILED = (
    f"{_HEADER}collected 412 items\n\n{_PROGRESS}\n===== FAILURES =====\n_____ test_total_3 _____\n"
    "    def test_total_3(order):\n>       assert total_3(order) == 1200\nE       assert 1199.99 == 1200\n\n"
    "tests/test_orders_3.py:14: AssertionError\nFAILED tests/test_orders_3.py::test_total_3\n"
    "===== 1 failed, 411 passed in 3.40s =====\n"
)


def git(root, *arguments):
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    subprocess.run(["git", "-C", root, *identity, *arguments], check=True, stdout=subprocess.DEVNULL)


def source(template, module):
    return "\n".join(template.format(n=n, module=module) for n in range(25))


def make_repository(root, files):
    for folder in ("src", "tests"):
        (root / folder).mkdir(parents=True)
    for n in range(MODULES):
        (root / f"src/orders_{n}.py").write_text(source(_FUNCTION, n))
        (root / f"tests/test_orders_{n}.py").write_text(source(_TEST, n))
    for n in range(files - 2 * MODULES):
        file = root / f"lib/area_{n // 1000}/part_{n // 25 % 40}/unit_{n}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"SIZE = {n % 50}\n")
    time.sleep(1.1)  # git reads a file again at every status if it is as new as the index
    git(root, "init", "-q")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Start")
    git(root, "gc", "-q")


def restore_repository(root):
    shutil.rmtree(root / ".git/realitycheck", ignore_errors=True)
    git(root, "checkout", "-q", "--", ".")
    git(root, "clean", "-fdq")
    time.sleep(1.1)
    git(root, "status", "--porcelain")


@contextmanager
def bulk_overlooked(root):
    """Spares git the files that never change, so that a long session is recorded quickly."""
    names = subprocess.check_output(["git", "-C", root, "ls-files", "-z", "lib"])

    def mark(flag, excluded):
        subprocess.run(["git", "-C", root, "update-index", flag, "-z", "--stdin"], input=names, check=True)
        (root / ".git/info/exclude").write_text(excluded)

    mark("--assume-unchanged", "/lib/\n")
    try:
        yield
    finally:
        mark("--no-assume-unchanged", "")


class Agent:
    """Each method does its part in the work tree, and returns the payload that the host would send."""

    def __init__(self, root, session=SESSION):
        self.root = Path(root)
        self.session = session
        self.transcript = self.root.with_suffix(".jsonl")
        self._numbers = itertools.count(time.time_ns() // 1000 % 10**9)

    def payload(self, event, **fields):
        common = {"session_id": self.session, "cwd": str(self.root), "transcript_path": str(self.transcript)}
        return {**common, "permission_mode": "default", "hook_event_name": event, **fields}

    def tool(self, event, name, arguments, **fields):
        call = {"tool_name": name, "tool_input": arguments, "tool_use_id": f"toolu_{next(self._numbers)}"}
        return self.payload(event, **call, duration_ms=5, **fields)

    def prompt(self):
        return self.payload("UserPromptSubmit", prompt=REQUEST, prompt_id=f"turn-{next(self._numbers)}")

    def shell(self, command, output, exit_code=0):
        if exit_code:
            error = f"Exit code {exit_code}\n{output}"
            return self.tool("PostToolUseFailure", "Bash", {"command": command}, error=error)
        response = {"stdout": output, "stderr": "", "interrupted": False}
        return self.tool("PostToolUse", "Bash", {"command": command}, tool_response=response)

    def run_tests(self):
        return self.shell("python -m pytest 2>&1 | tail -40", _PASSED)

    def read(self, module):
        file = f"src/orders_{module}.py"
        return self.shell(f"sed -n '1,80p' {file} && ls tests | head", (self.root / file).read_text()[:3500])

    def edit(self, module, folder="src/"):
        file = self.root / f"{folder}orders_{module}.py"
        before, n = file.read_text(), next(self._numbers)
        added = f"\n\ndef rounded_{n}(amount):\n    return round(amount, 2)\n"
        if folder != "src/":
            added = f"\n\ndef test_rounded_{n}():\n    assert rounded(1.005) == 1.0\n"
        file.write_text(before + added)
        arguments = {"file_path": str(file), "old_string": before[-80:], "new_string": before[-80:] + added}
        return self.tool("PostToolUse", "Edit", arguments, tool_response={"originalFile": before})

    def before_edit(self):
        arguments = {"file_path": str(self.root / "src/orders_0.py"), "old_string": "a", "new_string": "b"}
        return self.tool("PreToolUse", "Edit", arguments)

    def stop(self):
        return self.payload("Stop", last_assistant_message=FINAL_MESSAGE, stop_hook_active=False)

    def work(self, calls):
        """One turn: 40% edits, 30% checks and 30% other commands, in a new module every 20 calls."""
        yield self.prompt()
        for step in range(calls // 10):
            n = step // 2 % MODULES
            yield self.shell(
                f"grep -rn 'total_{step}' src | head -20", f"src/orders_{n}.py:2:def total\n" * 20
            )
            yield self.read(n)
            yield self.edit(n)
            yield self.edit(n)
            yield self.edit(n, "tests/test_")
            yield self.shell(f"python -m pytest tests/test_orders_{n}.py -x", _FAILED, 1)
            yield self.edit(n)
            yield self.shell(f"cd {self.root} && git status --short", f" M src/orders_{n}.py\n")
            yield self.shell("ruff check . && mypy src", "All checks passed!\nSuccess: no issues found\n")
            yield self.run_tests()

    def record(self, payloads):
        """Through the real hook, but in this process, which is quicker."""
        with self.transcript.open("w") as transcript:
            for payload in payloads:
                sys.stdin = io.TextIOWrapper(io.BytesIO(json.dumps(payload).encode()))
                with redirect_stdout(io.StringIO()) as reply:
                    answer_stdin([])
                if reply.getvalue():
                    raise SystemExit(f"The hook answered {reply.getvalue()}")
                transcript.writelines(json.dumps(record) + "\n" for record in _transcribed(payload))
        sys.stdin = sys.__stdin__


def _transcribed(payload):
    if "prompt" in payload:
        yield {"type": "user", "message": {"role": "user", "content": payload["prompt"]}}
        return
    id, details = payload["tool_use_id"], payload.get("tool_response") or payload["error"]
    use = {"type": "tool_use", "id": id, "name": payload["tool_name"], "input": payload["tool_input"]}
    result = {"type": "tool_result", "tool_use_id": id, "content": str(details)[:2000]}
    yield {"type": "assistant", "message": {"role": "assistant", "content": [use]}}
    yield {"type": "user", "message": {"role": "user", "content": [result]}, "toolUseResult": details}


def pin_config(root, environ):
    """As if the session's prompt had come with these settings."""
    session = Session.open(SESSION, str(root), environ)
    with closing(session.ledger):
        prompt = session.ledger.last_event(SESSION, "prompt")
        settings.pin(session, prompt, environ)
    with closing(sqlite3.connect(root / ".git/realitycheck/ledger.db", isolation_level=None)) as ledger:
        query = "UPDATE events SET body = ? WHERE session = ? AND kind = 'prompt'"
        ledger.execute(query, (json.dumps(prompt), SESSION))


def add_earlier_sessions(root, sessions, events_each=50):
    """Copies of the start of the session that is there."""
    ledger = Ledger(os.path.join(root, ".git", "realitycheck"))
    row, events = ledger.session(SESSION), ledger.events(SESSION)[:events_each]
    with ledger.transaction():
        for n in range(sessions):
            row.id = f"earlier-{n}"
            for event in events:
                ledger.append(row, event)
    ledger.close()
