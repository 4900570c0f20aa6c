"""Whether a recorded command ran a task's verify command, and what that proves."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from realitycheck.evidence.checks import CheckRun, find_checks
from realitycheck.evidence.checks.outcome import exited_zero, is_running
from realitycheck.evidence.shell import Script, Step, may_edit, read_script
from realitycheck.evidence.shell.model import failed, succeeded
from realitycheck.evidence.timeline import absolute
from realitycheck.ledger.events import Shell

_MOVERS = ("cd", "pushd", "popd")
# These succeed whatever came before them.
_PASSES_ON = {"tail", "head", "tee", "cat", "echo", "printf", "true", ":", "sort", "wc", "cut", "sed", "tr"}
_HIDDEN = "its result was hidden. Run it alone, with no pipe and nothing after it"

Outcome = Literal["pass", "fail", "unknown"]


class Sighting(NamedTuple):
    outcome: Outcome
    why_unknown: str = ""
    edits_after: bool = False


def why_unusable(verify: str) -> str:
    """Why no run of this command could ever verify a task; "" if one could."""
    script = read_script(verify)
    if not script.understood or not _work(script):
        return "is not a shell command that can be read"
    call: Shell = {"kind": "shell", "command": verify, "output": "", "exit_code": 0, "is_error": False}
    if _is_masked(script) and not find_checks(call, {}):
        return "hides its own exit status, so it cannot be seen to fail"
    return ""


def moves(command: str) -> bool:
    return any(step.program in _MOVERS or step.directory != "." for step in read_script(command).steps)


def sight(verify: str, folder: str, call: Shell, start: str, checks: Sequence[CheckRun]) -> Sighting | None:
    """None if ``call``, begun in ``start``, did not run ``verify``. ``checks`` are those found in it."""
    wanted, script = read_script(verify), read_script(call["command"])
    places = _find(wanted, script)
    if not places:
        return None
    for ours, theirs in places.items():
        if absolute(folder, wanted.steps[ours].directory) != absolute(start, script.steps[theirs].directory):
            return Sighting("unknown", "it ran in another folder. Run it from the plan's folder")
    if "blind" in call:
        return Sighting("unknown", "the files that it ran on could not be read. Run realitycheck doctor")
    if is_running(call):
        return Sighting("unknown", "it is still running")
    edits_after = any(map(may_edit, script.steps[max(places.values()) + 1 :]))
    if edits_after and any(map(may_edit, script.steps[: min(places.values())])):
        return Sighting("unknown", "files were changed around it in the same command. Run it alone")
    texts = {script.steps[place].text for place in places.values()}
    own = [check for check in checks if check.command in texts]
    if any(check.why_unknown == "no_tests" for check in own):
        return Sighting("unknown", "it collected no tests")
    outcome = _outcome(verify, call, places, own)
    return Sighting(outcome, _HIDDEN if outcome == "unknown" else "", edits_after)


def _work(script: Script) -> list[int]:
    return [index for index, step in enumerate(script.steps) if step.argv and step.program not in _MOVERS]


def _find(wanted: Script, script: Script) -> dict[int, int]:
    """Where each working step of ``wanted`` is in ``script``, by its last unbroken appearance."""
    ours, theirs = _work(wanted), _work(script) if script.understood else []
    for first in reversed(range(len(theirs) - len(ours) + 1)):
        places = dict(zip(ours, theirs[first:], strict=False))
        if all(_is_same(wanted.steps[one], script.steps[other]) for one, other in places.items()):
            return places
    return {}


def _is_same(wanted: Step, step: Step) -> bool:
    """A launcher such as ``timeout`` may be added. An argument or a variable could change what is checked."""
    if (wanted.argv, wanted.stdin, wanted.packages) != (step.argv, step.stdin, step.packages):
        return False
    ours, theirs = (one.text.replace("'", "").replace('"', "").split() for one in (wanted, step))
    added = len(theirs) - len(ours)
    return theirs[added:] == ours and not any("=" in word and word[0] != "-" for word in theirs[:added])


def _decisive(script: Script) -> list[int]:
    """The steps that an exit status of 0 says something about."""
    facts = script.status.if_zero or 0
    return [
        index
        for index in _work(script)
        if facts & (succeeded(index) | failed(index)) and script.steps[index].program not in _PASSES_ON
    ]


def _is_masked(script: Script) -> bool:
    steps = [script.steps[index] for index in _work(script)]
    ends_well_anyway = steps[-1].program in _PASSES_ON or steps[-1].background
    does_work = any(step.program not in _PASSES_ON for step in steps)
    return ends_well_anyway and does_work and not _decisive(script)


def _outcome(verify: str, call: Shell, places: dict[int, int], checks: Sequence[CheckRun]) -> Outcome:
    wanted, script, zero = read_script(verify), read_script(call["command"]), exited_zero(call)
    needed = 0
    for ours, theirs in places.items():
        needed |= ((wanted.status.if_zero or 0) >> 2 * ours & 3) << 2 * theirs
    is_alone = len(places) == len(_work(script))
    if needed:
        status_is_own = (script.status.if_zero or 0) & needed == needed
    else:  # as in "a || b"
        status_is_own = is_alone and call["command"].rstrip().endswith(verify)
    status_is_own = status_is_own and not _is_masked(wanted)
    negated = {script.steps[place].text for place in places.values() if needed & failed(place)}
    outcomes = {check.outcome for check in checks if check.command not in negated}

    if "fail" in outcomes or (zero is False and status_is_own and is_alone):
        return "fail"
    if zero and status_is_own and outcomes <= {"pass"}:
        return "pass"
    # With the status hidden, every step that does real work needs its runner's summary.
    summed_up = {check.command for check in checks if check.outcome == "pass"} - negated
    working = [script.steps[place] for place in places.values()]
    working = [step for step in working if step.program not in _PASSES_ON]
    return "pass" if working and all(step.text in summed_up for step in working) else "unknown"
