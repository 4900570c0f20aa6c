"""Which part of a command's output belongs to a step, and how much of it got through."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from realitycheck.evidence.shell import Script, Step
from realitycheck.evidence.shell.model import CAPTURED, PIPED, SHOWN, both

_COPIES = ("cat", "tee", "less", "more", "nl", "ts", "col")
_SEARCHES = ("grep", "egrep", "rg")
_VARIABLE = r"\$\{[^}]{0,80}\}|\$\([^)]{0,200}\)|\$[\w?!]+"


class View(NamedTuple):
    """How a step's output reached the screen."""

    shown: bool = True
    first_lines: int | None = None  # the lines that head lets through
    last_lines: int | None = None  # the lines that tail lets through
    searched: str | None = None  # the pattern that picked the lines; "" for a filter we cannot follow
    last_step: int = 0  # the step that printed it


def view_of(script: Script, index: int) -> View:
    step, view = script.steps[index], View(last_step=index)
    if step.stdout == SHOWN:
        # Most compilers and some test runners report on stderr.
        return view if step.stderr in (SHOWN, PIPED) else view._replace(searched="")
    while step.stdout != SHOWN:
        if step.stdout == CAPTURED:  # any later step may print any part of it
            return view._replace(searched="", last_step=len(script.steps))
        reader = (
            step.piped_to[0] if step.stdout == PIPED and step.piped_to else _reader(script, view.last_step)
        )
        if reader is None:
            return view._replace(shown=False)
        step = script.steps[reader]
        view = _through(step, view)._replace(last_step=reader)
    own = script.steps[index]
    return view if own.stderr in (SHOWN, own.stdout) else view._replace(searched=view.searched or "")


def _reader(script: Script, index: int) -> int | None:
    """The next step that reads the file that this step wrote."""
    path = script.steps[index].stdout
    later = range(index + 1, len(script.steps))
    return next(
        (n for n in later if path in script.steps[n].argv[1:] and script.steps[n].program != "rm"), None
    )


def _through(step: Step, view: View) -> View:
    options = "".join(word for word in step.argv[1:] if re.fullmatch(r"-[a-zA-Z]+\d*", word))
    words = " ".join(step.argv[1:])
    if step.program in _COPIES or (step.program == "sed" and words.lstrip("-Er ").startswith("s")):
        return view
    count = re.search(r"(?:^|[ n=-])(\d{1,9})\b", words)
    if step.program == "tail" or "-Last" in step.argv:
        return view._replace(last_lines=int(count[1]) if count else 10)
    if step.program == "head" and "c" not in options:
        return view._replace(first_lines=int(count[1]) if count else 10)
    if step.program in _SEARCHES and "v" in options and not re.search(r"(?i)err|fail|TS|\.\w|/", words):
        return view
    return view._replace(searched=words if step.program in _SEARCHES and "v" not in options else "")


class Echoes(NamedTuple):
    """What the command's own ``echo`` lines show, where they turn up in the output."""

    spans: dict[int, tuple[int, int]]  # by step
    facts: int  # what must have happened for them to be printed as they were
    suspects: tuple[int, ...]  # for each non-zero status that was printed, the failures that could explain it

    def between(self, first: int, last: int, length: int) -> tuple[int, int]:
        """The stretch of output that the steps from ``first`` to ``last`` printed in."""
        start = max((end for index, (_, end) in self.spans.items() if index < first), default=0)
        return start, min((begin for index, (begin, _) in self.spans.items() if index > last), default=length)


def find_echoes(steps: Sequence[Step], text: str) -> Echoes:
    spans, facts, suspects, position = {}, 0, [], 0
    patterns = [_echo_pattern(step) for step in steps]
    for index, (step, pattern) in enumerate(zip(steps, patterns, strict=True)):
        if not pattern or not (matches := list(re.compile(pattern).finditer(text, position))):
            continue
        # With fewer lines than echoes of the same words, there is no telling which echo printed them.
        alike = patterns[index:].count(pattern)
        if len(matches) < alike:
            continue
        found = matches[0] if alike > 1 else matches[-1]
        spans[index], position = found.span(), found.end()
        if alike > 1 or len(matches) == 1 or step.reports:
            facts |= step.needs
        if step.reports and found.groups():
            zero = found[1] == "0"
            facts = both(facts, step.reports.if_zero if zero else step.reports.if_nonzero) or facts
            suspects += [] if zero else [step.reports.suspects]
    return Echoes(spans, facts, tuple(suspects))


def _echo_pattern(step: Step) -> str:
    if step.program != "echo" or step.stdout != SHOWN or step.background:
        return ""
    line = " ".join(word for word in step.argv[1:] if word not in ("-e", "-n")).replace("\\n", "\n").strip()
    literals = [re.escape(part) for part in re.split(_VARIABLE, line)]
    if not line or len(line) > 200 or len(literals) > 2 or (len(literals) == 2 and not step.reports):
        return ""
    # Output with no line end of its own can run into a labelled status, as in "2exit=0".
    start = "" if len(literals) == 2 and literals[0] else "^[ \t]{0,8}"
    return "(?m)" + start + r"(\d{1,3})".join(literals) + "[ \t]{0,8}$"
