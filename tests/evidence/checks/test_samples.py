"""Each sample is a real run: the command, its output and its exit status.

It is named RUNNER.RESULT.txt, where the result is pass, fail, empty (no test ran) or unstarted.
The sampled suites have two tests, of which a failing run fails one.
"""

from pathlib import Path

import pytest

from realitycheck.evidence.checks import find_checks

SAMPLES = sorted(Path(__file__).with_name("samples").glob("*.txt"))
EXPECTED = {
    "pass": ("pass", "", False),
    "fail": ("fail", "", False),
    "empty": ("unknown", "no_tests", False),
    "unstarted": ("fail", "", True),
}
each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.stem)


def load(sample):
    command, *lines, status = sample.read_text(encoding="utf-8").removesuffix("\n").split("\n")
    return (
        command.removeprefix("$ "),
        lines,
        int(status.strip("[]").removeprefix("exit ")),
        sample.suffixes[0][1:],
    )


def read(command, lines, exit_code):
    output = "".join(f"{line}\n" for line in lines)
    (run,) = find_checks({"kind": "shell", "command": command, "output": output, "exit_code": exit_code}, {})
    return run


@each_sample
def test_with_its_exit_status(sample):
    command, lines, exit_code, result = load(sample)
    run = read(command, lines, exit_code)
    assert (run.outcome, run.why_unknown, run.could_not_start) == EXPECTED[result]


@each_sample
def test_by_its_output_alone(sample):
    command, lines, _, result = load(sample)
    run = read(f"{command} 2>&1 | cat", lines, 0)
    assert not run.exit_trustworthy
    assert (run.outcome, run.why_unknown, run.could_not_start) == EXPECTED[result]
    if run.passed:
        assert (run.passed, run.failed) == {"pass": (2, 0), "fail": (1, 1)}[result]


@pytest.mark.parametrize(
    "sample", [one for one in SAMPLES if one.stem.endswith(("fail", "unstarted"))], ids=lambda one: one.stem
)
def test_no_head_or_tail_of_a_failed_run_reads_as_a_pass(sample):
    command, lines, _, _ = load(sample)
    for count in range(1, min(len(lines), 40) + 1):
        assert read(f"{command} 2>&1 | head -{count}", lines[:count], 0).outcome != "pass", count
        assert read(f"{command} 2>&1 | tail -{count}", lines[-count:], 0).outcome != "pass", count
