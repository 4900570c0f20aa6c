"""How each check of one command came out, from its exit status and its output together."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from realitycheck.evidence.checks.attribution import Printed, without_host_notes
from realitycheck.evidence.checks.formats import FORMATS
from realitycheck.evidence.checks.model import Check, Outcome, Summary, WhyUnknown
from realitycheck.evidence.checks.summaries import Sighting, start_failures, weigh
from realitycheck.evidence.shell import Script, is_inert
from realitycheck.evidence.shell.model import contradict, failed, succeeded
from realitycheck.ledger.events import Shell
from realitycheck.text import one_line

_MOVED_TO_BACKGROUND = (
    r"Command .{0,100}?(?:running in background with ID|moved to the background|backgrounded)"
)
_STOPPED = r"(?mi)^(?:error: )?Command timed out|^\[Request interrupted|^Process running with session"
_SAVED_TO_A_FILE = r"(?m)^<persisted-output>|^Output too large"
_TROUBLE = (
    r"(?i)(?<![\w/.=-])(?<!\b0 )(?<!\bno )(?:errors?|fail(?:ed|ure)?|fatal|cannot|can't|"
    r"could not|unable|not found|"
    r"no such|denied|killed|terminated|traceback|undefined|invalid|aborted|panic|usage)(?![\w/-]|\.\w)"
)
_BANNER = r"$|[>$] |\[[\w:-]+\] \$ |yarn run |Done in |Finished in |npm (?:warn|notice)|(?:real|user|sys)\s"
_CRASH = (
    r"[\w.]*(?:Error|Exception)(?: \[\w+\])?: |(?:error|ERROR|fatal): |Node\.js v\d|"
    r".*(?:Segmentation fault|core dumped|Abort trap|Killed(?:: 9)?$)"
)
_SOURCE_EXCERPT = r"(?m)^[ \t\d]{0,12}[|^]|note: "
_FAIL_WITHOUT_A_WORD = ("grep", "rg", "test", "[", "which", "command", "diff", "false")


class Result(NamedTuple):
    outcome: Outcome
    why_unknown: WhyUnknown = ""
    summary: Summary | None = None
    could_not_start: bool = False


def exited_zero(call: Shell) -> bool | None:
    """None if the call has no status of its own: it was not recorded, or the host stopped the call."""
    code, is_error = call.get("exit_code"), call.get("is_error")
    if not code and not is_error:
        return None if code is None and is_error is None else True
    return None if (code or 0) < 0 or (code in (None, 124, 137, 143) and _stopped(call)) else False


def is_running(call: Shell) -> bool:
    last_line = without_host_notes(call["output"][-1_000:]).rpartition("\n")[2]
    return bool(call.get("background") or re.match(_MOVED_TO_BACKGROUND, last_line))


def _stopped(call: Shell) -> bool:
    return bool(re.search(_STOPPED, f"{call['output'][:400]}\n{call['output'][-400:]}"))


def _is_empty_target(seen: Sighting) -> bool:
    return (seen.format, seen.says) == ("cargo", "empty")


class Reading:
    def __init__(self, script: Script, checks: Mapping[int, Check], call: Shell) -> None:
        self._steps, self._checks = script.steps, checks
        self._zero = exited_zero(call)
        status = {True: script.status.if_zero, False: script.status.if_nonzero, None: 0}[self._zero]
        self._printed = Printed(script, checks, call["output"], status or 0)
        self._facts = self._printed.facts
        self._suspects = [
            *self._printed.echoes.suspects,
            script.status.suspects if self._zero is False else 0,
        ]
        self._end_lost = bool(call.get("tail_lost") or re.search(_SAVED_TO_A_FILE, call["output"][:400]))
        self._cut_short = self._zero is None and (_stopped(call) or bool(call.get("exit_code")))
        self._summaries = {index: self._summary(index) for index in checks}
        for index in range(max(checks)):
            self._facts |= failed(index) if self._complained(index) else 0

    def results(self) -> dict[int, Result]:
        results: dict[int, Result] = {}
        for index in self._checks:
            results[index] = self._result(index)
            if results[index].outcome == "fail" and not self._facts & succeeded(index):
                self._facts |= failed(index)
        return results

    def _result(self, index: int) -> Result:
        step, summary = self._steps[index], self._summaries[index]
        said = summary.outcome if summary else None
        if step.background and not (summary and self._printed.views[index].last_step != index):
            return Result("unknown", "running")
        if self._facts & succeeded(index) and not self._checks[index].always_zero:
            return self._after_status_zero(index)
        if contradict(self._facts, step.needs):
            return Result("unknown", "not_reached")
        if line := self._start_failure(index):
            return Result("fail", "", Summary("fail", frozenset(), line), could_not_start=True)
        if said == "fail":
            return Result("fail", "", summary)
        if said == "unknown" and not self._may_hide_failure(index):
            return Result("unknown", "no_tests", summary)
        if self._is_to_blame(index):
            return Result("fail")
        if said == "pass" and not self._may_hide_failure(index):
            return Result("pass", "", summary)
        if self._saw_the_end(index):
            if crash := self._crash(index):
                return Result("fail", "", Summary("fail", frozenset(), crash))
            if self._ended_quietly(index):
                return Result("pass")
        return Result("unknown", "hidden")

    def _summary(self, index: int) -> Summary | None:
        check, lines = self._checks[index], self._printed.lines[index]
        if "test" not in check.kinds:
            return weigh([one for one in lines if one.says != "empty" or one.format == "task runner"])
        if self._printed.views[index].last_lines and not check.filters:
            # Cargo stops at the first failing target, so an "ok" at the end speaks for the earlier ones.
            lines = [
                one._replace(says="pass", counts=None) if _is_empty_target(one) else one for one in lines
            ]
        # A test run may build or lint first, and that is no test result.
        lines = [
            one for one in lines if one.says != "pass" or check.vague or "test" in FORMATS[one.format].kinds
        ]
        return weigh([one for one in lines if one.says != "empty" or check.kinds == {"test"}])

    def _after_status_zero(self, index: int) -> Result:
        summary, lines, check = self._summaries[index], self._printed.lines[index], self._checks[index]
        if summary and summary.outcome == "unknown" and not self._end_lost:
            return Result("unknown", "no_tests", summary)
        totals = [one for one in lines if one.counts]
        if totals and totals[-1].says == "fail" and check.formats <= {"maven", "gradle", "gradle-empty"}:
            return Result("fail", "", summary)  # the script swallowed its runner's status
        last = lines[-1] if lines else None
        if last and (last.format, last.says) == ("task runner", "fail") and self._ends_with(index, last.line):
            return Result("fail", "", summary)  # an interrupted task runner can still exit 0
        return Result("pass", "", weigh([one for one in lines if one.says == "pass"]))

    def _ends_with(self, index: int, line: str) -> bool:
        """Whether the output ends on this line, and no later step could have printed it."""
        alone = all(is_inert(step) for step in self._steps[index + 1 :])
        return alone and self._printed.around(index).endswith(line)

    def _complained(self, index: int) -> bool:
        """Whether the output opens with an error that names this plain step, as "cd: no such file" does."""
        step = self._steps[index]
        if self._facts & succeeded(index) or not step.argv or not is_inert(step) or index in self._checks:
            return False
        name = {"git": "fatal", "source": step.argv[-1], ".": step.argv[-1]}.get(step.program, step.program)
        first_line = without_host_notes(self._printed.text[:600]).partition("\n")[0]
        return name in (part.strip() for part in first_line.split(":")[:-1])

    def _start_failure(self, index: int) -> str:
        summary = self._summaries[index]
        if summary and (summary.passed or summary.failed or summary.outcome == "pass"):
            return ""
        if not (lines := start_failures(self._printed.around(index))):
            return ""
        own = set(re.findall(r"[\w.-]+", self._steps[index].text))
        others = {word for step in self._steps for word in (step.program, *step.argv[-1:])} - own
        for line in lines:
            named = set(re.findall(r"[\w.-]+", line))
            if self._steps[index].program in named or not named & others:
                return one_line(line, 120)
        return ""

    def _is_to_blame(self, index: int) -> bool:
        """Whether this check is the only fair explanation of a non-zero status."""
        steps = range(len(self._steps))
        return bool(self._facts & failed(index)) or any(
            all(self._is_excused(n, index) for n in steps if n != index and suspects & failed(n))
            for suspects in self._suspects
            if suspects & failed(index)
        )

    def _is_excused(self, rival: int, index: int) -> bool:
        step, summary = self._steps[rival], self._summaries[index]
        if self._facts & succeeded(rival) or contradict(self._facts, step.needs):
            return True
        if rival in self._checks:
            theirs = self._summaries[rival]
            return bool(theirs and theirs.outcome == "pass" and rival < index)
        if rival > index and (summary.outcome == "pass" if summary else self._checks[index].quiet):
            return False
        return is_inert(step) and step.program not in _FAIL_WITHOUT_A_WORD and not self._complained(rival)

    def _may_hide_failure(self, index: int) -> bool:
        """Whether a failure could lie in the part of the output that was not shown."""
        view, lines = self._printed.views[index], self._printed.lines[index]
        in_parts = any(FORMATS[one.format].partial for one in lines)
        if self._end_lost or (self._cut_short and in_parts):
            return True
        if self._cut_by_head(index):
            return in_parts or not any(one.counts for one in lines)
        if view.searched is not None and in_parts:
            return not re.search(r"(?i)fail|result|error|test\b", view.searched)
        # Playwright lists its failures just above the line that counts its passes.
        if view.last_lines and any(one.format == "playwright" for one in lines):
            return not re.search(r"✓|\[\d+/\d+\]|Running \d| flaky|\n\n", self._printed.around(index))
        return False

    def _cut_by_head(self, index: int) -> bool:
        limit = self._printed.views[index].first_lines
        return limit is not None and self._printed.lines_around(index) >= limit

    def _saw_the_end(self, index: int) -> bool:
        """Whether the check ran to its end, and that end is in the output."""
        view = self._printed.views[index]
        if self._zero is None or self._end_lost or "timeout " in self._steps[index].text:
            return False
        return (
            view.shown and view.searched is None and not self._cut_by_head(index) and self._surely_ran(index)
        )

    def _crash(self, index: int) -> str:
        last_line = self._printed.around(index).rpartition("\n")[2].strip()
        crashed = re.match(_CRASH, last_line[:300]) and self._ends_with(index, last_line)
        return one_line(last_line, 120) if crashed else ""

    def _ended_quietly(self, index: int) -> bool:
        """Whether a check that sums nothing up reported nothing."""
        check, said = self._checks[index], self._printed.around(index)
        tail = self._printed.views[index].last_lines
        if all(re.match(_BANNER, line) for line in said.split("\n")):
            has_run = check.quiet or (bool(said) and not check.formats and "test" not in check.kinds)
            return has_run and bool(self._zero) and (tail or 3) > 2  # reports may end in blank lines
        if re.search(_TROUBLE, said):
            return False
        if check.tells_failure:
            return "test" not in check.kinds
        if "build" in check.kinds:
            # The end of a compiler's message may have lost the start that said "error".
            return check.quiet and not (tail and re.search(_SOURCE_EXCERPT, said))
        # Any word of a linter's own is a finding, so these words must be another step's.
        others = any(self._printed.lines[n] for n in self._checks if n != index)
        ran_tsc = "typecheck" in check.kinds and re.search(r"(?m)^[>$] (?:vue-)?tsc\b[^&|;\n]*$", said)
        return others and bool(ran_tsc or (check.quiet and check.formats))

    def _surely_ran(self, index: int) -> bool:
        """Whether all that the step depends on is known, or can be taken for granted."""
        unproven = self._steps[index].needs & ~self._facts
        return not unproven or not any(
            unproven & failed(n) or (unproven & succeeded(n) and not self._is_harmless(n))
            for n in range(index)
        )

    def _is_harmless(self, index: int) -> bool:
        if index in self._checks:
            summary = self._summaries[index]
            return summary.outcome == "pass" if summary else self._checks[index].quiet
        return is_inert(self._steps[index]) and self._steps[index].program not in _FAIL_WITHOUT_A_WORD
