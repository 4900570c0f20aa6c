"""The walk never raises, and what it says of exit statuses holds in real bash."""

import itertools
import os
import shlex
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from realitycheck.evidence.checks import find_checks, out_of_sight
from realitycheck.evidence.shell import may_edit, read_script

needs_bash = pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs bash")

FRAGMENTS = [
    *[
        "&&",
        "||",
        "|",
        "|&",
        "&",
        ";",
        ";;",
        "!",
        "(",
        ")",
        "{",
        "}",
        "$(",
        "`",
        "'",
        '"',
        "\\",
        "<<",
        "<<-",
        "<<<",
        "END",
        ">",
        ">>",
        "2>&1",
        "&>",
        "<",
        "<(",
        "$?",
        "${",
        "$X",
        "X=",
        "[",
        "]]",
        "((",
        "#",
        "=",
        "--",
        "-",
    ],
    *[
        "if",
        "then",
        "else",
        "fi",
        "for",
        "in",
        "do",
        "done",
        "while",
        "case",
        "esac",
        "f()",
        "f",
        "exit",
        "cd",
        "set",
        "-e",
        "-o",
        "eval",
        "bash",
        "-c",
        "time",
        "trap",
    ],
    *[
        "pytest",
        "npm",
        "run",
        "test",
        "make",
        "-C",
        "go",
        "cargo",
        "docker",
        "exec",
        "uv",
        "python",
        "-m",
        "git",
        "stash",
        "find",
        "-exec",
        "head",
        "echo",
    ],
    *("\n", "\t", "\x00", "é", "\ud800", "''"),
]
shell_like = st.builds(
    str.join, st.sampled_from([" ", " ", ""]), st.lists(st.sampled_from(FRAGMENTS), max_size=25)
)


@settings(max_examples=600)
@given(shell_like | st.text(), st.text(), st.sampled_from([None, 0, 1]))
def test_no_command_raises(command, output, exit_code):
    script = read_script(command)
    assert all(isinstance(may_edit(step), bool) for step in script.steps)
    assert isinstance(out_of_sight(command), bool)
    call = {"kind": "shell", "command": command, "output": output, "exit_code": exit_code, "is_error": None}
    assert len(find_checks(call, {})) <= len(script.steps)


SHAPES = [
    *(
        "{} && {}",
        "{} || {}",
        "{}; {}",
        "{}\n{}",
        "{} | {}",
        "{} 2>&1 | cat",
        "{} |& cat",
        "{} >/dev/null 2>&1",
    ),
    *("( {} )", "{{ {}; }}", "! {{ {}; }}", "if {}; then {}; fi", "if {}; then {}; else {}; fi"),
    *("for i in 1; do {}; done", "while {}; do break; done", "{} || exit 1", "{}; exit $?", "{} || exit"),
    *("{}; code=$?; {}; exit $code", "{} | cat; exit ${{PIPESTATUS[0]}}", "{}; [ $? -eq 0 ]", "out=$( {} )"),
    *(
        "set -e; {}",
        "set +e; {}",
        "set -o pipefail; {}",
        "{} & wait",
        "true <<END && {{ {}; }}\nbody\nEND\ntrue",
    ),
]
LAYERS = [
    *("( {} )", "{{ {}; }}", "true && {}", "{} && true", "{}; true", "{} | cat", "{} || true", "bash"),
    *("set -e; {}", "set -o pipefail; {}", "{}; exit $?", "{} || exit", "out=$( {} )", "{} 2>&1"),
]


def combine(parts):
    shapes = st.builds(str.format, st.sampled_from(SHAPES), parts, parts, parts)
    return shapes | parts.map(lambda part: f"bash -c {shlex.quote(part)}")


leaves = st.sampled_from(["pytest @", "pytest @", "pytest @", "true", "false", "echo done"])
scripts = st.builds(
    str.__add__,
    st.sampled_from(["", "", "set -e; ", "set -o pipefail; ", "set -eo pipefail; "]),
    combine(st.recursive(leaves, combine, max_leaves=9)),
).filter(lambda script: 0 < script.count("@") <= 4)

# A stand-in runner: it notes on descriptor 3 that it ran, and fails with a status of its own if told to.
STAND_IN = 'pytest() { echo "$1" >&3; case $FAILING in *$1*) return "1${1#t}";; esac; }; export -f pytest\n'


def run_in_bash(command, choices):
    """For each choice of failing checks: bash's exit status, and the checks that ran."""
    runs = "".join(
        f'FAILING=\'{"".join(failing)}\' bash -c "$1" 3>&1 >/dev/null 2>&1; echo "=$?"\n'
        for failing in choices
    )
    printed = subprocess.run(
        ["bash", "-c", STAND_IN + runs, "bash", command],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    ran = set()
    for line in printed.stdout.split():
        if line.startswith("="):
            yield int(line[1:]), ran
            ran = set()
        else:
            ran.add(line)


@needs_bash
@settings(max_examples=120)
@given(scripts)
def test_what_is_said_of_a_status_holds_in_bash(template):
    names = [f"t{number}" for number in range(template.count("@"))]
    command = template
    for name in names:
        command = command.replace("@", name, 1)
    choices = [choice for size in range(len(names) + 1) for choice in itertools.combinations(names, size)]
    for failing, (status, ran) in zip(choices, run_in_bash(command, choices), strict=True):
        call = {"kind": "shell", "command": command, "output": "", "exit_code": status, "is_error": None}
        runs = find_checks(call, {})
        for run in runs:
            (name,) = run.targets
            really_passed = name in ran and name not in failing
            if run.exit_trustworthy and status == 0:
                assert really_passed
            if run.outcome == "pass":
                assert really_passed
            if run.outcome == "fail":
                assert name in ran and name in failing
            if run.why_unknown == "not_reached":
                assert name not in ran


@needs_bash
@settings(max_examples=100)
@given(st.lists(st.sampled_from(LAYERS), max_size=5))
def test_a_trusted_status_is_the_checks_own_number(layers):
    command = "pytest t7"
    for layer in layers:
        command = f"bash -c {shlex.quote(command)}" if layer == "bash" else layer.format(command)
    (run,) = find_checks({"kind": "shell", "command": command, "output": "", "exit_code": 0}, {})
    statuses = [status for status, _ in run_in_bash(command, [(), ("t7",)])]
    assert run.exit_trustworthy == (statuses == [0, 17] and read_script(command).understood)
