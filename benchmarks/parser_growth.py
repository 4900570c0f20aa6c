"""Looks for input on which a parser's time grows faster than its length. Exits 1 if it finds any.

Each input is a start, a fragment repeated many times, and an end. They are drawn at random from
punctuation and from the words in the parser's own source, which is what its patterns react to.

    python benchmarks/parser_growth.py [--only PARSER ...] [--inputs N] [--seed N]
"""

import argparse
import ast
import json
import random
import re
import sys
import tempfile
import time
from pathlib import Path

import realitycheck
from realitycheck.evidence.checks import find_checks, read_summary
from realitycheck.evidence.claims import read_message
from realitycheck.ledger.masking import without_written_secrets
from realitycheck.ledger.redact import mentions_secret_file, redact
from realitycheck.replay.readers import read_recording

MARKS = [*" \n\t\r\"'`\\()[]{}<>|&;:=,.-_*#$/@!?+%a1A", "\x1b[", "  ", "\n\n", "$(", "<<", "```", "é"]
SIZES = (1_000, 4_000, 16_000)
WORST_GROWTH = 9  # at four times the length; linear is 4 and quadratic 16
NOISE_SECONDS = 0.002
PLAIN_TO_SEE_SECONDS = 0.5


def shell(text):
    find_checks({"kind": "shell", "command": text, "output": "", "exit_code": 0, "is_error": False}, {})


def redaction(text):
    redact(text)
    mentions_secret_file(text)
    without_written_secrets(text)


def transcript(text):
    use = {"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": "pytest"}}
    result = {"type": "tool_result", "tool_use_id": "1", "content": text}
    turns = [("user", text), ("assistant", [use]), ("user", [result])]
    turns.append(("assistant", [{"type": "text", "text": text}]))
    records = [{"type": who, "cwd": "/p", "sessionId": "s", "message": {"content": c}} for who, c in turns]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "session.jsonl")
        file.write_text("".join(json.dumps(record) + "\n" for record in records))
        read_recording(file)


PARSERS = {
    "shell": (shell, ["evidence/shell/*.py", "evidence/checks/recognise.py"]),
    "summaries": (read_summary, ["evidence/checks/formats/*.py"]),
    "claims": (read_message, ["evidence/claims/*.py"]),
    "redaction": (redaction, ["ledger/redact/*.py", "ledger/masking.py"]),
    "transcripts": (transcript, ["replay/readers/claude*.py", "hosts/claude/records.py"]),
}


def vocabulary(patterns):
    package, words = Path(realitycheck.__file__).parent, set()
    for file in (file for pattern in patterns for file in package.glob(pattern)):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                literal = re.sub(r"\\[bdswSW]|\(\?P<\w+>", "|", node.value)
                words.update(w for w in re.findall(r"[\w<>/:=' -]{2,}", literal) if len(w) < 30)
    return sorted(words)


def seconds(parse, text):
    began = time.process_time()
    parse(text)
    return time.process_time() - began


def growth(parse, start, fragment, end):
    """The times at each size, if they grow too fast at every step."""
    times = []
    for size in SIZES:
        counts = (size // len(fragment), size // len(fragment) + 1)  # two, as the first may compile a pattern
        times.append(min(seconds(parse, start + fragment * count + end) for count in counts))
        if len(times) > 1 and times[-1] < max(NOISE_SECONDS, WORST_GROWTH * times[-2]):
            return None
        if times[-1] > PLAIN_TO_SEE_SECONDS:
            break
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=PARSERS, default=list(PARSERS))
    parser.add_argument("--inputs", type=int, default=1000, help="for each parser")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    found = 0
    for name in args.only:
        parse, sources = PARSERS[name]
        chance, words, before = random.Random(args.seed), vocabulary(sources), found
        for _ in range(args.inputs):
            parts = [
                "".join(chance.choice(chance.choice((MARKS, words))) for _ in range(chance.randint(*pieces)))
                for pieces in ((0, 2), (1, 3), (0, 1))
            ]
            if times := growth(parse, *parts):
                found += 1
                print(f"{name}: {parts!r}: {', '.join(f'{t * 1000:.0f} ms' for t in times)}", flush=True)
        print(f"{name}: {found - before} of {args.inputs} inputs grow faster than their length", flush=True)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
