"""Gives each result line in a command's output to the check that printed it."""

import re
from collections.abc import Mapping

from realitycheck.evidence.checks.formats import ANY_FORMAT, FORMATS
from realitycheck.evidence.checks.model import Check
from realitycheck.evidence.checks.summaries import Sighting, clean, sightings
from realitycheck.evidence.checks.visibility import find_echoes, view_of
from realitycheck.evidence.shell import Script
from realitycheck.evidence.shell.model import SHOWN, succeeded

_HOST_NOTES = (
    r"(?m)^(?:\(Bash completed with no output\)|\(No output\)|Shell cwd was reset to .*|\[rerun: \w+\]|"
    r"(?:Chunk ID|Wall time|Original token count): .*|Process (?:exited|running) with .*|Output:|"
    r"Exit code \d+|\[stdout\]|\[metadata\].*)$"
)


class Printed:
    """A command's output, divided among its checks."""

    def __init__(self, script: Script, checks: Mapping[int, Check], output: str, facts: int) -> None:
        self._steps, self._checks = script.steps, checks
        self.text = clean(output)
        self.echoes = find_echoes(script.steps, self.text)
        self.facts = facts | self.echoes.facts
        self.views = {index: view_of(script, index) for index in checks}
        self._spans = {
            index: self.echoes.between(index, view.last_step, len(self.text))
            for index, view in self.views.items()
        }
        self.lines: dict[int, list[Sighting]] = {index: [] for index in checks}
        self._share_out()

    def around(self, index: int) -> str:
        """The stretch of output that a check's own lines lie in."""
        start, end = self._spans[index]
        return without_host_notes(self.text[start:end])

    def lines_around(self, index: int) -> int:
        """The number of lines in that stretch, blank ones too."""
        start, end = self._spans[index]
        return self.text.count("\n", start, end)

    def _share_out(self) -> None:
        formats = dict.fromkeys(name for check in self._checks.values() for name in _formats(check))
        groups: dict[tuple[tuple[int, ...], str], list[Sighting]] = {}
        for seen in sightings(self.text, formats):
            groups.setdefault((self._claimants(seen), seen.format), []).append(seen)
        # A check that left its mark ran, so whatever it depends on went its way.
        for claimants, _ in groups:
            self.facts |= self._steps[claimants[0]].needs if len(claimants) == 1 else 0
        for (claimants, _), lines in groups.items():
            for index, share in self._in_turn(claimants, lines).items():
                self.lines[index] = sorted(self.lines[index] + share, key=lambda one: one.position)

    def _claimants(self, seen: Sighting) -> tuple[int, ...]:
        checks, kind = self._checks, FORMATS[seen.format].kinds.split()[0]
        able = [
            n for n in checks if seen.format in _formats(checks[n]) and seen.position >= self._spans[n][0]
        ]
        loud = [n for n in able if self._steps[n].stderr == SHOWN]
        found = [n for n in able if seen.position < self._spans[n][1] and (self.views[n].shown or n in loud)]
        if not found and seen.says != "pass":
            found = loud  # some hosts put all of stderr after all of stdout
        if seen.format == "task runner":
            words = set(re.findall(r"[\w:-]+", seen.line))
            return tuple([n for n in found if checks[n].runner.partition(":")[2] in words] or found)
        fitting = [n for n in found if kind in checks[n].kinds]
        return tuple(fitting or [n for n in found if checks[n].formats] or found)

    def _in_turn(self, claimants: tuple[int, ...], lines: list[Sighting]) -> dict[int, list[Sighting]]:
        """Splits one format's lines among the checks that print it."""
        if len(claimants) < 2:
            return dict.fromkeys(claimants, lines)
        ends = [one for one in lines if one.counts] or [one for one in lines if one.says != "sign"]
        chained = all(self._steps[n].needs & succeeded(claimants[0]) for n in claimants[1:])
        all_sum_up = bool(ends and ends[0].counts) and not FORMATS[lines[0].format].partial
        if len(ends) == len(claimants) or (chained and all_sum_up and len(ends) < len(claimants)):
            cuts = [-1, *(one.position for one in ends[:-1]), len(self.text)]
            self.facts |= self._steps[claimants[len(ends) - 1]].needs if all_sum_up else 0
            return {
                index: [one for one in lines if start < one.position <= stop]
                for index, start, stop in zip(claimants, cuts, cuts[1:], strict=False)
            }
        if all(one.says in ("pass", "empty") for one in lines):
            return dict.fromkeys(claimants, lines) if len(ends) > len(claimants) else {}
        suspects = [n for n in claimants if not self.facts & succeeded(n)]
        # A task runner's complaint does not say which of its tasks it is about.
        if lines[0].format == "task runner" and chained and len(suspects) > 1:
            return {}
        return dict.fromkeys(suspects[:1] if chained else suspects, lines)


def without_host_notes(text: str) -> str:
    return re.sub(_HOST_NOTES, "", text).strip()


def _formats(check: Check) -> tuple[str, ...]:
    return (*sorted(check.formats), "task runner") if check.formats else ANY_FORMAT
