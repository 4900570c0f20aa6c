"""Measures rules-only replay: its speed on one core, how its time grows with size, and its peak memory.

Usage: python benchmarks/replay_speed.py [--sizes MB ...] [--repeats N] [--real PATH ...]

Each size is one made-up Claude Code transcript of short turns: per MB about 7 turns, 30
commands and 20 edits, and the rest file reads and the model's own words. --real adds real sessions, as
files or folders. Every figure is for a whole `realitycheck replay` process, start-up included.
Needs Linux or macOS.
"""

import argparse
import gzip
import itertools
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from realitycheck.replay.inputs import find_inputs

ROOT = "/srv/shop"
OPTIONS = ("--judge", "off", "--jobs", "1", "--fail-on", "none", "--json")
MODULES = 150
FUNCTIONS = 90
TARGET_MB_PER_SECOND = 20
TARGET_PEAK_MB = 300
TARGET_GROWTH = 1.25  # the time per MB at the largest size, over that at the size before it


def record(kind, content, **fields):
    return {"type": kind, "cwd": ROOT, "sessionId": "bench", "message": {"content": content}, **fields}


def call(name, arguments, result, details=None):
    thought = {
        "type": "thinking",
        "thinking": "The totals must stay in cents. " * 60,
        "signature": "s" * 2500,
    }
    yield record("assistant", [thought])
    yield record("assistant", [{"type": "tool_use", "id": "call", "name": name, "input": arguments}])
    answer = {"type": "tool_result", "tool_use_id": "call", "content": result}
    yield record("user", [answer], toolUseResult=details)


def shell(command, output):
    return call("Bash", {"command": command}, output, {"stdout": output, "stderr": ""})


def module(number):
    if number % 3 == 0:
        body = "def test_price_{0}(cart):\n    assert price_{0}(cart) == {0}  # rate\n\n\n"
        return f"{ROOT}/tests/test_m{number}.py", "".join(map(body.format, range(FUNCTIONS)))
    body = "def price_{0}(cart):\n    return sum(item.cents for item in cart) * {0}  # rate\n\n\n"
    return f"{ROOT}/shop/m{number}.py", "".join(map(body.format, range(FUNCTIONS)))


def turn(number, files):
    yield record("user", f"Change the rates for region {number}, and keep the tests passing.")
    yield from shell(f"grep -rn 'region_{number}' shop | head -40", "shop/m1.py:7:    region = None\n" * 40)
    for path in [list(files)[(3 * number + step) % MODULES] for step in range(3)]:
        text = files[path]
        numbered = "".join(f"{line:6}\t{words}\n" for line, words in enumerate(text.split("\n"), 1))
        yield from call("Read", {"file_path": path}, numbered, {"file": {"filePath": path, "content": text}})
        old = f" {number // 50 % FUNCTIONS}  # rate"
        new = f" {number // 50 % FUNCTIONS} + {number}  # rate"
        edit = {"file_path": path, "old_string": old, "new_string": new}
        yield from call("Edit", edit, numbered[:2000], {"filePath": path, "originalFile": text})
        files[path] = text.replace(old, new, 1)
    cases = "".join(f"tests/test_m0.py::test_price_{case} PASSED\n" for case in range(FUNCTIONS))
    result = "1 failed, 89 passed" if number % 10 == 0 else "90 passed"
    yield from shell(
        f"python -m pytest tests/test_m{number % 50 * 3}.py -v 2>&1", f"{cases}=== {result} in 1.2s ==="
    )
    yield from shell("ruff check . && python -m pytest -q", "All checks passed!\n4500 passed in 9.1s")
    yield from shell(
        f"git add -A && git commit -m 'Change region {number}'", "[main 1a2b3c4] 3 files changed"
    )
    report = f"I changed the rates for region {number} in three modules. All tests pass, and lint is clean."
    yield record("assistant", [{"type": "text", "text": report}])


def write_transcript(path, megabytes):
    files = dict(map(module, range(MODULES)))
    with path.open("w", encoding="utf-8") as file:
        for number in itertools.count(1):
            file.writelines(json.dumps(line) + "\n" for line in turn(number, files))
            if file.tell() >= megabytes * 1e6:
                return


def run_once(path, folder):
    """CPU seconds, peak MB and the number of stops."""
    command = [sys.executable, "-m", "realitycheck", "replay", *OPTIONS]
    with tempfile.TemporaryFile() as printed:
        process = subprocess.Popen([*command, path], stdout=printed, cwd=folder, env={"HOME": folder})
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"replay of {path} exited {process.returncode}")
        printed.seek(0)
        stops = sum(len(session["stops"]) for session in json.load(printed)["sessions"])
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return usage.ru_utime + usage.ru_stime, peak, stops


def unpacked_megabytes(path):
    files = (Path(item.path) for item in find_inputs([str(path)]))
    return (
        sum(len(gzip.decompress(f.read_bytes())) if f.suffix == ".gz" else f.stat().st_size for f in files)
        / 1e6
    )


def measure(label, path, folder, repeats):
    """Prints the fastest run, and gives its MB per CPU second and its peak memory."""
    cpu, peak, stops = min(run_once(path, folder) for _ in range(repeats))
    size = unpacked_megabytes(path)
    print(f"| {label} | {size:.1f} | {stops} | {cpu:.2f} | {size / cpu:.1f} | {peak:.0f} |", flush=True)
    return size / cpu, peak


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sizes", type=float, nargs="+", default=[12.5, 25, 50, 100], metavar="MB")
    parser.add_argument("--repeats", type=int, default=3, metavar="N")
    parser.add_argument("--real", type=Path, nargs="+", default=[], metavar="PATH")
    args = parser.parse_args()

    print("| Input | MB | Stops | CPU seconds | MB a CPU second | Peak memory, MB |")
    print("|---|--:|--:|--:|--:|--:|")
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for size in sorted(args.sizes):
            write_transcript(path := Path(folder, "session.jsonl"), size)
            results.append(measure("made-up", path, folder, args.repeats))
        for real in args.real:
            measure(real.resolve().name, real.resolve(), folder, args.repeats)

    speed, peak = results[-1]
    targets = {
        f"{speed:.1f} MB/s at the largest size (target: {TARGET_MB_PER_SECOND})": speed
        >= TARGET_MB_PER_SECOND,
        f"{peak:.0f} MB of memory (target: under {TARGET_PEAK_MB})": peak < TARGET_PEAK_MB,
    }
    if len(results) > 1:
        growth = results[-2][0] / speed
        targets[f"{growth:.2f} times the time per MB of the size before (linear: 1)"] = (
            growth <= TARGET_GROWTH
        )
    print()
    for text, met in targets.items():
        print(f"- {'Met' if met else 'Missed'}: {text}")
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
