"""Times whole hook processes, each run next to a run of a baseline, and prints a Markdown table.

The baseline is a Python process that imports json, sqlite3 and subprocess and runs
`git status --porcelain` once in the same repository. The checkout is built as a wheel and installed
with its bytecode, as users have it. Needs Linux or macOS. Exits 1 if a target is missed.

    python benchmarks/hook_speed.py
    python benchmarks/hook_speed.py --keep /tmp/bench --only stop-300 'edit*-1k'
"""

import argparse
import fnmatch
import functools
import itertools
import json
import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

import hook_sessions as made
from hook_sessions import Agent

BASELINE = "import json, sqlite3, subprocess; subprocess.run(['git', 'status', '--porcelain'], check=True)"
# A child starts with its parent's peak as its own, so a small parent has to take the reading.
PEAK = "import os, sys; print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2][2])"
VERDICT = {
    "requirements": [
        {"quote": made.REQUEST, "status": "met", "confidence": 0.9, "evidence": "The diff.", "next_step": ""}
    ],
    "stop": "finished",
    "claims_passing": ["test"],
    "admits_problems": False,
    "summary": "",
    "read": [],
}
INSTANT_JUDGE = {
    "REALITYCHECK_JUDGE_BACKEND": "command",
    "REALITYCHECK_JUDGE_COMMAND": shlex.join(["sh", "-c", 'cat >/dev/null; echo "$0"', json.dumps(VERDICT)]),
}
SIZES = {"1k": 1_000, "10k": 10_000, "100k": 100_000}
TARGET_PEAK_MB = 40
WARM_UP_RUNS = 2


class Row(NamedTuple):
    name: str
    what: str
    target: float | None
    agent: Callable[[], Agent]
    payload: Callable[[Agent, int], dict]  # called before each run, and not timed
    verb: str = "hook"
    environment: dict | None = None
    reply: str = ""  # what the output must hold; by default there must be none
    has_peak_target: bool = False


class Bench:
    def __init__(self, folder):
        self.folder = folder
        self.bin = folder / "venv/bin"

    def install(self):
        uv, python = [sys.executable, "-m", "uv", "-q"], ["--python", self.bin / "python"]
        if not self.bin.exists():
            subprocess.run([*uv, "venv", "--python", sys.executable, self.bin.parent], check=True)
        fresh = ["--compile-bytecode", "--reinstall-package", "realitycheck"]
        subprocess.run([*uv, "pip", "install", *python, *fresh, Path(__file__).parent.parent], check=True)

    def _repository(self, name, files):
        root = self.folder / name
        if not (root / ".git/HEAD").exists():
            shutil.rmtree(root, ignore_errors=True)
            made.make_repository(root, files)
        return root

    def begun(self, size):
        """A session that is 30 calls old."""
        agent = Agent(self._repository(size, SIZES[size]))
        made.restore_repository(agent.root)
        agent.record(agent.work(30))
        return agent

    def long(self, calls, earlier=0):
        agent = Agent(self._repository(f"stop-{calls}", SIZES["10k"]))
        ledger, saved = agent.root / ".git/realitycheck", agent.root.with_suffix(".ledger")
        if not saved.exists():
            made.restore_repository(agent.root)
            with made.bulk_overlooked(agent.root):
                agent.record(agent.work(calls))
            made.add_earlier_sessions(agent.root, earlier)
            shutil.copytree(ledger, saved)
        edited, original = agent.root / "src/orders_0.py", agent.root.with_suffix(".py")
        shutil.copy(*((original, edited) if original.exists() else (edited, original)))  # the edit row's file
        restore_ledger(agent)
        return agent

    def untouched(self):
        agent = Agent(self._repository("100k", SIZES["100k"]))
        made.restore_repository(agent.root)
        for n in range(2_000):
            (agent.root / f"src/draft_{n}.py").write_text(
                f"# {n}\n" + (agent.root / "src/orders_0.py").read_text()
            )
        return agent


def restore_ledger(agent, environment=None):
    ledger = agent.root / ".git/realitycheck"
    shutil.rmtree(ledger)
    shutil.copytree(agent.root.with_suffix(".ledger"), ledger)
    made.pin_config(agent.root, {**os.environ, **(environment or {})})
    for file in ledger.iterdir():  # or the hook would pay for writing the copy out
        with file.open("rb") as copy:
            os.fsync(copy)


def first_stop(agent, _, environment=None):
    restore_ledger(agent, environment)
    return agent.stop()


def first_prompt(agent, _):
    shutil.rmtree(agent.root / ".git/realitycheck", ignore_errors=True)
    return agent.prompt()


def status_input(agent, _):
    return {"session_id": agent.session, "cwd": str(agent.root)}


def status_after_event(agent, run):
    agent.record([agent.run_tests()])
    return status_input(agent, run)


def rows(bench):
    events = {
        "prompt": ("Prompt", lambda agent, _: agent.prompt()),
        "shell": ("Shell", lambda agent, run: agent.read(run) if run % 2 else agent.run_tests()),
        "edit": ("Edit", lambda agent, _: agent.edit(0)),
        "edit-first": ("First edit of a file", lambda agent, run: agent.edit(-run % made.MODULES)),
    }
    for size, (name, (what, payload)) in itertools.product(SIZES, events.items()):
        begun = functools.partial(bench.begun, size)
        yield Row(f"{name}-{size}", f"{what}, {size} files", 1.5, begun, payload, has_peak_target=True)
    small = functools.partial(bench.begun, "1k")
    yield Row("pre-1k", "PreToolUse, 1k files", 1.0, small, lambda agent, _: agent.before_edit())
    line = {"verb": "statusline", "reply": "pytest"}
    yield Row("status-1k", "Status line, cached, 1k files", 1.0, small, status_input, **line)
    yield Row("status-new-1k", "Status line after an event", None, small, status_after_event, **line)
    judged = {"environment": INSTANT_JUDGE, "reply": "complete"}
    judged_stop = functools.partial(first_stop, environment=INSTANT_JUDGE)
    for calls, earlier, target in ((300, 0, 6.0), (3_000, 1_000, 60.0)):
        long = functools.partial(bench.long, calls, earlier)
        what = f"Stop, {calls:,} calls, 10k files" + (f", {earlier:,} earlier sessions" if earlier else "")
        yield Row(f"stop-{calls}", f"{what}, judge off", target, long, first_stop, reply="backend is")
        yield Row(f"stop-{calls}-brief", f"{what}, instant judge", target, long, judged_stop, **judged)
    crowded = functools.partial(bench.long, 3_000, 1_000)
    for name in ("prompt", "shell", "edit"):
        what = f"{events[name][0]}, 3,000 calls, 10k files, 1,000 earlier sessions"
        yield Row(f"{name}-3000", what, 1.5, crowded, events[name][1], has_peak_target=True)
    yield Row("first", "First prompt, 100k files, 2,000 untracked", None, bench.untouched, first_prompt)


def timed(argv, payload, root, environment):
    """Milliseconds on the clock and of CPU (git's included), and what was printed."""
    with tempfile.TemporaryFile() as given:
        given.write(json.dumps(payload).encode())
        given.seek(0)
        began = time.perf_counter()
        with subprocess.Popen(argv, stdin=given, stdout=subprocess.PIPE, cwd=root, env=environment) as child:
            output = child.stdout.read().decode()
            _, status, used = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - began
    if status:
        raise SystemExit(f"{argv} failed: {output}")
    return seconds * 1000, (used.ru_utime + used.ru_stime) * 1000, output


def measure(bench, row, runs):
    """The row of the table, and whether its targets are met."""
    agent, python = row.agent(), str(bench.bin / "python")
    hook = [str(bench.bin / "realitycheck"), row.verb]
    ours = {**os.environ, "CLAUDE_PROJECT_DIR": str(agent.root), **(row.environment or {})}
    # Like the hook, the baseline may not refresh the index, or it would do the hook's work for it.
    theirs = {**os.environ, "GIT_OPTIONAL_LOCKS": "0"}
    samples = []
    for run in range(1, WARM_UP_RUNS + runs + 1):
        payload = row.payload(agent, run)
        turns = [(hook, ours), ([python, "-c", BASELINE], theirs)]
        order = 1 if run % 2 else -1
        mine, base = [timed(argv, payload, agent.root, env) for argv, env in turns[::order]][::order]
        if row.reply not in mine[2] or (mine[2] and not row.reply):
            raise SystemExit(f"{row.name} did not do its usual work. It printed: {mine[2]}")
        samples.append((*mine[:2], *base[:2]))
    wall, cpu, base_wall, base_cpu = map(median, zip(*samples[WARM_UP_RUNS:], strict=True))
    peak = timed([python, "-S", "-c", PEAK, *hook], row.payload(agent, 0), agent.root, ours)[2].split()[-1]
    megabytes = int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6
    is_quick = row.target is None or wall / base_wall <= row.target
    is_small = not row.has_peak_target or megabytes < TARGET_PEAK_MB
    cells = (
        *(f"`{row.name}`", row.what, f"{wall:.0f}", f"{base_wall:.0f}", f"{wall / base_wall:.2f}"),
        f"{row.target:g}{'' if is_quick else ', missed'}" if row.target else "",
        *(f"{cpu:.0f}", f"{cpu / base_cpu:.2f}", f"{megabytes:.0f}{'' if is_small else ', missed'}"),
    )
    return f"| {' | '.join(cells)} |", is_quick and is_small


def isolate(folder):
    """Nothing of the user's config, git settings or sessions may count."""
    kept = {"PATH": os.environ["PATH"], "HOME": str(folder / "home"), "LANG": "C.UTF-8"}
    os.environ.clear()
    os.environ.update(kept, REALITYCHECK_JUDGE_BACKEND="off", GIT_CONFIG_NOSYSTEM="1")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", nargs="+", default=["*"], metavar="ROW", help="names or patterns of rows")
    parser.add_argument("--runs", type=int, default=31)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the repositories for the next time")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench((args.keep or Path(scratch)).resolve())
        chosen = [row for row in rows(bench) if any(fnmatch.fnmatch(row.name, p) for p in args.only)]
        if not chosen:
            parser.error(f"the rows are {', '.join(row.name for row in rows(bench))}")
        bench.install()
        isolate(bench.folder)
        git = subprocess.check_output(["git", "--version"], text=True).strip()
        machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
        print(f"{machine}, Python {platform.python_version()}, {git}; medians of {args.runs} runs.\n")
        print("| Row | What | ms | Baseline ms | Ratio | Target | CPU ms | CPU ratio | Peak MB |")
        print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
        met = []
        for row in chosen:
            line, is_met = measure(bench, row, args.runs)
            print(line, flush=True)
            met.append(is_met)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
