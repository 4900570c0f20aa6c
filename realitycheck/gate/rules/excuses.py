"""When a failure on record proves too little to send work back."""

import re

from realitycheck.evidence.claims import read_message
from realitycheck.evidence.claims.sentences import split_sentences
from realitycheck.evidence.coverage import excludes_some, is_narrowed, runner_language, selection
from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.runs import Run
from realitycheck.evidence.timeline import Version

_FAULT = r"(?i)fail|error|not ok|[✕×✗✖●❯]|\.[a-z]{2,3}(?::\d|\", line )"
_FAILED_TEST = r"(?m)^\s*(?:FAILED|ERROR|FAIL:|ERROR:|--- FAIL:|test(?= \S+ \.\.\. FAILED)) (\S{1,300})"
_FAILED_FILE = r"(?m)^\s*(?:FAILED|ERROR|FAIL)\s+(\S{1,300}/\S{1,300})"
_LAST_FAILED = r"--(?:lf|last-failed|only-?[fF]ailures|rerun-failed)\b"
_STOPPED = (124, 137, 143)  # by timeout, or by a signal


def faults(run: Run) -> str:
    """The lines of a run's output that say what went wrong."""
    return "\n".join(line for line in run.call["output"].splitlines() if re.search(_FAULT, line))


def is_outrun(failure: Run, later: list[Run]) -> bool:
    """Whether the counts show that another command has since passed the same tests."""
    if not failure.check.passed or not failure.check.failed:
        return False
    total = failure.check.passed + failure.check.failed
    return any(
        run.check.passed == total or (not is_narrowed(run) and (run.check.passed or 0) > total)
        for run in _passes(later)
        if run.folder == failure.folder and runner_language(run) == runner_language(failure)
    )


def was_flaky(failure: Run, later: list[Run]) -> bool:
    """Whether all that failed has passed when run again on the same content."""
    reruns = [run for run in _passes(later) if run.digest == failure.digest]
    if any(re.search(_LAST_FAILED, run.check.command) for run in reruns):
        return True
    names = [name.strip("./") for run in reruns for name in selection(run)]
    output = failure.call["output"]
    failed = re.findall(_FAILED_FILE, output) or re.findall(_FAILED_TEST, output)
    return bool(failed) and all(any(len(name) > 3 and name in one for name in names) for one in failed)


def found_no_fault(failure: Run) -> bool:
    """It was stopped before any verdict, or only missed a coverage bar that is set for the whole suite."""
    check = failure.check
    if failure.call["exit_code"] in _STOPPED:
        return not check.summary
    return bool(check.passed) and not check.failed and is_narrowed(failure) and "overage" in check.summary


def is_spoken_of(evidence: Evidence, failure: Run, edited: list[Version]) -> bool:
    """Whether the message brings up a failed test that is none of the agent's work, in whatever words."""
    sentences = [s for s in split_sentences(evidence.stops[-1]["message"]) if not s.fenced]
    output = failure.call["output"]
    places = {*re.findall(_FAILED_TEST, output), *re.findall(_FAILED_FILE, output)}
    names = {part.rpartition("/")[2] for place in places for part in place.split("::")}
    names |= {"/".join(place.split("/")[-2:]) for place in places}
    own = [f"{version.file} {evidence.contents.get(version.new or '', '')}" for version in edited]
    names = {name for name in names if len(name) > 5 and not any(name in text for text in own)}
    readings = (read_message(s.text) for s in sentences if any(name in s.text for name in names))
    return any(not reading.passing and not reading.says_done for reading in readings)


def _passes(runs: list[Run]) -> list[Run]:
    return [r for r in runs if r.check.outcome == "pass" and "test" in r.check.kinds and not excludes_some(r)]
