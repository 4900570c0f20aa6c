"""Measures `realitycheck classify` against labelled commands.

Usage: python benchmarks/classify_accuracy.py CORPUS_FOLDER [--part development|held-out] [--misses]
"""

import argparse
import json
import subprocess
import sys
import zlib
from pathlib import Path

INPUTS = ("command", "is_error", "exit_code", "run_in_background")


def part_of(row):
    """A third of the commands, chosen by checksum, is kept out of development."""
    return "development" if zlib.crc32(row["command"].encode()) % 3 else "held-out"


def answers(rows):
    lines = [json.dumps({key: row[key] for key in INPUTS} | {"output": row["output_tail"]}) for row in rows]
    command = [sys.executable, "-m", "realitycheck", "classify", "--json"]
    printed = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True, check=True)
    return [json.loads(line) for line in printed.stdout.splitlines()]


def measures(pairs):
    """For each measure: the pairs of label and answer that it counts, and what makes one right."""
    checks = [(row, got) for row, got in pairs if row["kinds"]]
    failures = [(row, got) for row, got in checks if row["outcome"] == "fail"]
    return {
        "check or not": (pairs, lambda row, got: bool(row["kinds"]) == bool(got["kinds"])),
        "kinds, of checks": (checks, lambda row, got: set(row["kinds"]) == set(got["kinds"])),
        "exit trust, of checks": (
            checks,
            lambda row, got: row["exit_trustworthy"] == got["exit_trustworthy"],
        ),
        "outcome, of checks": (checks, lambda row, got: row["outcome"] == got["outcome"]),
        "failures not read as a pass": (failures, lambda row, got: got["outcome"] != "pass"),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds commands.jsonl")
    parser.add_argument("--part", choices=("development", "held-out"))
    parser.add_argument("--misses", action="store_true", help="show each disagreement")
    args = parser.parse_args()
    source = args.corpus / "commands.jsonl"
    if not source.is_file():
        parser.error(f"{source} does not exist; give the folder that holds commands.jsonl")
    rows = [json.loads(line) for line in source.read_bytes().splitlines() if line.strip()]
    rows = [row for row in rows if args.part in (None, part_of(row))]
    for name, (pairs, is_right) in measures(list(zip(rows, answers(rows), strict=True))).items():
        misses = [pair for pair in pairs if not is_right(*pair)]
        right = len(pairs) - len(misses)
        print(f"{name:28} {right:4} of {len(pairs):<4} {right / max(len(pairs), 1):.1%}")
        for row, got in misses if args.misses else ():
            print(f"    {row['command'][-200:]!r}")
            print(f"      labelled {[row[key] for key in got]}, read {[*got.values()]}")


if __name__ == "__main__":
    main()
