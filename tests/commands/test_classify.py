import json
import subprocess
import sys
from pathlib import Path

import pytest


def classify(folder, *arguments, stdin=b""):
    command = [sys.executable, "-m", "realitycheck", "classify", *arguments]
    done = subprocess.run(command, input=stdin, capture_output=True, cwd=folder)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def answers(folder, *records, encoding="utf-8"):
    stdin = "".join(f"{json.dumps(record)}\r\n\r\n" for record in records).encode(encoding)
    code, printed, errors = classify(folder, "--json", stdin=stdin)
    assert (code, errors) == (0, "")
    return [json.loads(line) for line in printed.splitlines()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_answers_each_json_line(tmp_path, encoding):
    assert answers(
        tmp_path,
        {"command": "ruff check && pytest", "is_error": False},
        {"command": "pytest | tail", "output": "1 failed in 0.1s", "exit_code": 0},
        {"command": "pytest"},
        {"command": "pytest", "exit_code": 0, "run_in_background": True},
        {"command": "tsc | tail", "exit_code": 0},
        {"command": "ls", "exit_code": 0, "output": None},
        encoding=encoding,
    ) == [
        {"kinds": ["test", "lint"], "exit_trustworthy": True, "outcome": "pass"},
        {"kinds": ["test"], "exit_trustworthy": False, "outcome": "fail"},
        {"kinds": ["test"], "exit_trustworthy": True, "outcome": "unknown"},
        {"kinds": ["test"], "exit_trustworthy": True, "outcome": "unknown"},
        {"kinds": ["typecheck"], "exit_trustworthy": False, "outcome": "unknown"},
        {"kinds": [], "exit_trustworthy": None, "outcome": "unknown"},
    ]


def test_knows_the_projects_own_commands(tmp_path):
    assert answers(tmp_path, {"command": "./gate"})[0]["kinds"] == []
    (tmp_path / "realitycheck.toml").write_text('[checks]\ncommands = { "./gate" = ["lint"] }\n')
    assert answers(tmp_path, {"command": "./gate"})[0]["kinds"] == ["lint"]


def test_explains_each_step(tmp_path):
    code, printed, _ = classify(tmp_path, "cd api && pytest -k add | tail; ./gate '\x1b[2J'; mypy --help")
    assert code == 0
    assert "a check: test (pytest)\n  runs in: api\n  covers only: -k add\n  exit status: hidden" in printed
    assert "add it to checks.commands" in printed
    assert "mypy --help\n  not a check" in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        (b"pytest", "line 2 is not JSON"),
        (b"[]", 'line 2 has no "command"'),
        (b'{"command": "ls", "exit_code": "0"}', 'line 2: "exit_code" has the wrong type'),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_answered(tmp_path, line, complaint):
    code, printed, errors = classify(tmp_path, "--json", stdin=b'{"command": "ls"}\n' + line)
    assert (code, printed) == (2, "")
    assert complaint in errors


def test_accuracy_on_labelled_commands(shared):
    benchmark = Path(__file__).parents[2] / "benchmarks" / "classify_accuracy.py"
    done = subprocess.run(
        [sys.executable, benchmark, shared / "corpus"], capture_output=True, text=True, check=True
    )
    percent = {line[:28].strip(): float(line.split()[-1].rstrip("%")) for line in done.stdout.splitlines()}
    assert percent["check or not"] >= 97
    assert percent["outcome, of checks"] >= 92
    assert percent["failures not read as a pass"] == 100


@pytest.mark.parametrize("words", [["npm", "test"], ["pytest", "-q"]])
def test_an_unquoted_command_is_told_to_be_quoted(tmp_path, words):
    code, printed, errors = classify(tmp_path, *words)
    assert (code, printed) == (2, "")
    assert "in quotes" in errors
