"""How each check of one command came out, from its exit status and its output together."""

import re
from typing import NamedTuple

from realitycheck.evidence.checks.formats import FORMATS
from realitycheck.evidence.checks.model import Check, Outcome, Summary, WhyUnknown
from realitycheck.evidence.checks.summaries import Sighting, clean, sightings, start_failures, weigh
from realitycheck.evidence.checks.visibility import View, find_echoes, view_of
from realitycheck.evidence.shell import Script, is_inert
from realitycheck.evidence.shell.model import SHOWN, failed, succeeded
from realitycheck.ledger.events import Shell

_MOVED_TO_BACKGROUND = (
    r"(?m)^(?:Command running in background with ID|Process running with session ID|"
    r"Command .{0,100}(?:moved to the background|backgrounded))"
)
_TIMED_OUT = r"(?mi)^(?:error: )?Command timed out after|^\[Request interrupted"
_CUT = r"(?m)^<persisted-output>|^Output too large"
_HOST_NOTES = (
    r"(?m)^(?:\(Bash completed with no output\)|\(No output\)|Shell cwd was reset to .*|\[rerun: \w+\]|"
    r"(?:Chunk ID|Wall time|Original token count): .*|Process exited with code \d+|Output:|Exit code \d+)$"
)
_TROUBLE = (
    r"(?i)(?<![\w/.=-])(?:errors?|fail(?:ed|ure)?|fatal|cannot|can't|unable|not found|no such|denied|killed|"
    r"terminated|traceback|undefined|invalid|aborted|exception)(?![\w/-]|\.\w)"
)


class Result(NamedTuple):
    outcome: Outcome
    why_unknown: WhyUnknown = ""
    summary: Summary | None = None
    could_not_start: bool = False


def exited_zero(call: Shell) -> bool | None:
    """None if the call has no status of its own: unrecorded, or stopped by the host."""
    code, is_error = call.get("exit_code"), call.get("is_error")
    if code == 0 and not is_error or (code is None and is_error is False):
        return True
    if (code is None and is_error is None) or (code or 0) < 0 or re.search(_TIMED_OUT, call["output"]):
        return None
    return False


def is_running(call: Shell) -> bool:
    return bool(call.get("background") or re.search(_MOVED_TO_BACKGROUND, call["output"][:400]))


class Reading:
    def __init__(self, script: Script, checks: dict[int, Check], call: Shell) -> None:
        self._script, self._checks = script, checks
        self._text = clean(call["output"])
        self._zero = exited_zero(call)
        self._end_lost = bool(call.get("tail_lost") or re.search(_CUT, self._text[:400]))
        echoes = find_echoes(script.steps, self._text)
        self._facts, self._blames = echoes.facts, list(echoes.suspects)
        if self._zero is not None:
            self._facts |= (script.status.if_zero if self._zero else script.status.if_nonzero) or 0
            self._blames += [] if self._zero else [script.status.suspects]
        self._echoes = echoes
        self._views = {index: view_of(script, index) for index in checks}
        self._spans = {
            n: echoes.between(n, view.last_step, len(self._text)) for n, view in self._views.items()
        }
        self._seen = self._share_out()

    def results(self) -> dict[int, Result]:
        # A step that left its mark in the output ran, so whatever it depends on went its way.
        for index in self._checks:
            if any(self._claimants(one, self._checks) == [index] for one in self._seen[index]):
                self._facts |= self._script.steps[index].needs
        results: dict[int, Result] = {}
        for index in self._checks:
            results[index] = result = self._result(index)
            if result.outcome == "fail" and not self._facts & succeeded(index):
                self._facts |= failed(index)
        return results

    def _claimants(self, seen: Sighting, among: dict[int, Check]) -> list[int]:
        able = [index for index, check in among.items() if seen.format in _formats(check)]
        inside = [n for n in able if self._spans[n][0] <= seen.position < self._spans[n][1]]
        shown = [n for n in inside if self._views[n].shown or self._script.steps[n].stderr == SHOWN]
        # Some hosts put all of stderr after all of stdout.
        late = [
            n for n in able if self._script.steps[n].stderr == SHOWN and seen.position >= self._spans[n][1]
        ]
        found = shown or ([] if seen.says == "pass" else late)
        if seen.format == "task runner":
            return [n for n in found if f'"{self._checks[n].runner.partition(":")[2]}"' in seen.line] or found
        kind = FORMATS[seen.format].kinds.split()[0]
        named = [n for n in found if self._checks[n].formats]
        return named or [n for n in found if kind in self._checks[n].kinds] or found

    def _share_out(self) -> dict[int, list[Sighting]]:
        """Gives each line to the checks that could have printed it."""
        formats = dict.fromkeys(name for check in self._checks.values() for name in _formats(check))
        shares: dict[int, list[Sighting]] = {index: [] for index in self._checks}
        groups: dict[tuple[tuple[int, ...], str], list[Sighting]] = {}
        for seen in sightings(self._text, formats):
            groups.setdefault((tuple(self._claimants(seen, self._checks)), seen.format), []).append(seen)
        for (claimants, _), lines in groups.items():
            for index, share in self._in_turn(claimants, lines).items():
                shares[index] += share
        return {index: sorted(share, key=lambda one: one.position) for index, share in shares.items()}

    def _in_turn(self, claimants: tuple[int, ...], lines: list[Sighting]) -> dict[int, list[Sighting]]:
        """Splits one format's lines among the checks that print it, a summary each."""
        if len(claimants) < 2:
            return dict.fromkeys(claimants, lines)
        ends = [one for one in lines if one.counts] or [one for one in lines if one.says != "sign"]
        chained = all(self._script.steps[n].needs & succeeded(claimants[0]) for n in claimants[1:])
        if len(ends) == len(claimants) or (chained and 0 < len(ends) < len(claimants) and ends[0].counts):
            starts = [-1, *(one.position for one in ends)]
            stops = [*starts[1:-1], len(self._text)]
            return {
                index: [one for one in lines if start < one.position <= stop]
                for index, start, stop in zip(claimants, starts, stops, strict=False)
            }
        open_ = [n for n in claimants if not self._facts & succeeded(n)] or list(claimants)
        if any(one.says in ("fail", "sign") for one in lines):
            return {open_[0]: lines} if chained or len(open_) == 1 else dict.fromkeys(open_, lines)
        return dict.fromkeys(claimants, lines) if len(ends) > len(claimants) else {}

    def _result(self, index: int) -> Result:
        step, check = self._script.steps[index], self._checks[index]
        summary = self._summary(index)
        if step.background and not (summary and self._views[index].last_step != index):
            return Result("unknown", "running")
        if self._facts & succeeded(index) and not check.always_zero:
            return self._exited_zero(index, summary)
        if self._ruled_out(step.needs):
            return Result("unknown", "not_reached")
        if (not summary or not (summary.passed or summary.failed)) and (line := self._start_failure(index)):
            return Result("fail", "", Summary("fail", check.kinds, line[:120]), could_not_start=True)
        if summary and summary.outcome == "fail":
            return Result("fail", "", summary)
        if summary and summary.outcome == "unknown" and not self._hides_failure(index):
            return Result("unknown", "no_tests", summary)
        blamed = self._blamed(index, summary)
        if blamed:
            return blamed
        if summary and summary.outcome == "pass" and not self._hides_failure(index):
            return Result("pass", "", summary)
        return Result("pass") if self._ended_quietly(index) else Result("unknown", "hidden")

    def _summary(self, index: int) -> Summary | None:
        """Only a result of the check's own kind passes it: a test run may build first."""
        check = self._checks[index]
        wanted = {"test"} if "test" in check.kinds and not check.vague else check.kinds
        return weigh(
            [
                one
                for one in self._seen[index]
                if one.says in ("fail", "sign")
                or (one.says == "empty" and check.kinds == {"test"})
                or (one.says == "pass" and (check.vague or wanted & {*FORMATS[one.format].kinds.split()}))
                or (one.says == "pass" and "test" not in wanted)
            ]
        )

    def _exited_zero(self, index: int, summary: Summary | None) -> Result:
        if summary and summary.outcome == "unknown" and not self._views[index].starts_late:
            return Result("unknown", "no_tests", summary)
        totals = [one for one in self._seen[index] if one.counts]
        if totals and totals[-1].says == "fail" and not self._checks[index].formats - {"maven", "gradle"}:
            return Result("fail", "", summary)  # the script swallowed its runner's status
        return Result(
            "pass",
            "",
            weigh([one for one in self._seen[index] if one.says == "pass"])
            if summary and summary.outcome != "pass"
            else summary,
        )

    def _ruled_out(self, needs: int) -> bool:
        opposite = sum(1 << (bit ^ 1) for bit in range(needs.bit_length()) if needs >> bit & 1)
        if self._facts & opposite:
            return True
        # A "cd" or the like that complained by name, ahead of the check.
        return any(
            needs & succeeded(n) and not self._facts & succeeded(n) and self._complained(n)
            for n in range(len(self._script.steps))
        )

    def _complained(self, index: int) -> bool:
        step = self._script.steps[index]
        if index in self._checks or not is_inert(step) or self._zero is None or not step.program:
            return False
        name = "fatal|error" if step.program == "git" else re.escape(step.program)
        own = re.escape(step.argv[-1]) if step.program in ("source", ".") else name
        return bool(
            re.match(
                rf"(?:Exit code \d+\n)?(?:[^\n]{{0,40}}:)? ?(?:{own}):", _without_notes(self._text[:600])
            )
        )

    def _start_failure(self, index: int) -> str:
        start, end = self._spans[index]
        words = {*re.findall(r"[\w.:-]+", self._script.steps[index].text)}
        others = {step.program for n, step in enumerate(self._script.steps) if n != index} - words - {""}
        for _, line in start_failures(self._text[start:end]):
            named = {word.strip(":") for word in re.findall(r"[\w.:-]+", line)}
            if named & words or not named & others:
                return line
        return ""

    def _blamed(self, index: int, summary: Summary | None) -> Result | None:
        """A failure, if this check is the only fair explanation of a non-zero status."""
        if self._facts & failed(index):
            return Result("fail", "", summary if summary and summary.outcome != "pass" else None)
        for suspects in self._blames:
            rivals = [
                n
                for n in range(len(self._script.steps))
                if n != index and suspects & failed(n) and not self._excused(n, index)
            ]
            if suspects & failed(index) and not rivals:
                return Result("fail", "", summary if summary and summary.outcome != "pass" else None)
        return None

    def _excused(self, rival: int, index: int) -> bool:
        if self._facts & succeeded(rival) or self._ruled_out(self._script.steps[rival].needs):
            return True
        if rival in self._checks:
            summary = self._summary(rival)
            return bool(summary and summary.outcome == "pass" and rival < index)
        step = self._script.steps[rival]
        if step.program in ("grep", "rg", "test", "[", "which", "diff"):
            return False  # these fail without a word
        return is_inert(step) and not self._complained(rival) and not self._summary_passes(index, rival)

    def _summary_passes(self, index: int, rival: int) -> bool:
        summary = self._summary(index)
        return rival > index and (summary.outcome == "pass" if summary else self._checks[index].quiet)

    def _hides_failure(self, index: int) -> bool:
        """Whether a failure could lie in the part of the output that was not shown."""
        view, seen = self._views[index], self._seen[index]
        several = any(FORMATS[one.format].partial for one in seen)
        if self._end_lost or (self._zero is None and several and self._stopped()):
            return True
        if self._cut_by_head(index, view):
            return several or not any(one.counts for one in seen)
        if view.searched is not None and several:
            return bool(view.searched) and not re.search(
                r"(?i)fail|result|error|tests?\b|-A|-C", view.searched
            )
        # Playwright lists its failures above the line that counts its passes.
        start, end = self._spans[index]
        listed = any(one.format == "playwright" for one in seen) and view.starts_late
        return (
            listed
            and bool(re.search(r"(?m)^ {4}\S.{0,300} › ", self._text[start:end]))
            and " flaky" not in self._text
        )

    def _stopped(self) -> bool:
        return bool(re.search(_TIMED_OUT, self._text))

    def _cut_by_head(self, index: int, view: View) -> bool:
        start, end = self._spans[index]
        return (
            view.ends_at is not None and _without_notes(self._text[start:end]).count("\n") + 1 >= view.ends_at
        )

    def _ended_quietly(self, index: int) -> bool:
        """Whether a check that says nothing when all is well ran to its end and said nothing."""
        step, check, view = self._script.steps[index], self._checks[index], self._views[index]
        start, end = self._spans[index]
        said = _without_notes(self._text[start:end])
        if self._zero is None or self._end_lost or not view.shown or view.searched is not None:
            return False
        unproven = [n for n in range(index) if step.needs & ~self._facts & (succeeded(n) | failed(n))]
        if (
            any(step.needs & failed(n) or not is_inert(self._script.steps[n]) for n in unproven)
            and not self._zero
        ):
            return False
        if step.needs & ~self._facts & _FAILURES or "timeout " in step.text or self._cut_by_head(index, view):
            return False
        if not self._zero and not said:
            return False
        if check.quiet:
            own_lines = (
                len(self._checks) > 1
                or "build" in check.kinds
                or len(self._script.steps) > view.last_step + 1
            )
            return not (
                re.search(_TROUBLE, self._without_others(index, start, end))
                or (said and not own_lines and not _only_banners(said))
            )
        return not check.formats and "test" not in check.kinds and bool(said) and _only_banners(said)

    def _without_others(self, index: int, start: int, end: int) -> str:
        """The stretch without the summaries of other checks, whose "0 failed" is no trouble."""
        text = self._text[start:end]
        for line in {
            one.line for n, seen in self._seen.items() if n != index for one in seen if one.says == "pass"
        }:
            text = text.replace(line, "")
        return text


_FAILURES = int("10" * 1_000, 2)


def _formats(check: Check) -> tuple[str, ...]:
    if check.formats:
        return (*sorted(check.formats), "task runner")
    return tuple(name for name in FORMATS if name != "gofmt")


def _without_notes(text: str) -> str:
    return re.sub(_HOST_NOTES, "", text).strip()


def _only_banners(text: str) -> bool:
    """Whether a script printed nothing but its own name, as npm's "> tsc --noEmit" does."""
    return all(
        re.match(r"$|[>$] |\[[\w:-]+\] \$ |yarn run |Done in |Finished in |npm (?:warn|notice)", line)
        for line in text.split("\n")
    )
