"""The steps of a command, and what each exit status would prove about them.

Facts are a bit set with two bits a step, "it succeeded" and "it failed". None stands for a path
that cannot be taken, such as ``false`` succeeding.
"""

from functools import cache, lru_cache
from typing import NamedTuple, TypeAlias

Facts: TypeAlias = int | None

SHOWN = "&shown"
PIPED = "&piped"
CAPTURED = "&captured"  # by $(...)
NOWHERE = "/dev/null"


def succeeded(index: int) -> int:
    return 1 << 2 * index


def failed(index: int) -> int:
    return 2 << 2 * index


def either(one: Facts, other: Facts) -> Facts:
    """What holds whichever of two paths was taken."""
    return other if one is None else one if other is None else one & other


def both(one: Facts, other: Facts) -> Facts:
    return None if one is None or other is None or contradict(one, other) else one | other


def contradict(facts: int, others: int) -> bool:
    """Whether some step succeeded by one account and failed by the other."""
    successes = (1 << 2 * max(facts, others).bit_length()) // 3  # every even bit
    return bool((facts & others >> 1 | others & facts >> 1) & successes)


class Status(NamedTuple):
    if_zero: Facts
    if_nonzero: Facts
    suspects: int = 0  # the failures that could be behind a non-zero status

    @property
    def regardless(self) -> Facts:
        return either(self.if_zero, self.if_nonzero)

    def given(self, facts: Facts) -> "Status":
        return Status(both(self.if_zero, facts), both(self.if_nonzero, facts), self.suspects)

    def merge(self, other: "Status") -> "Status":
        return Status(
            either(self.if_zero, other.if_zero),
            either(self.if_nonzero, other.if_nonzero),
            self.suspects | other.suspects,
        )


NEVER = Status(None, None)
ANYTHING = Status(0, 0)


class Redirect(NamedTuple):
    path: str
    append: bool


class Step(NamedTuple):
    """One simple command."""

    argv: tuple[str, ...]  # expanded, and without launchers such as timeout, npx or docker exec
    directory: str = "."  # relative to where the command started, or absolute
    writes: tuple[Redirect, ...] = ()
    stdin: str | None = None  # the body of a heredoc or herestring
    text: str = ""  # runnable as it is: launchers kept, pipes and redirects dropped
    packages: tuple[str, ...] = ()  # the workspace members that a launcher selected
    needs: int = 0  # the facts that hold whenever it runs
    stdout: str = SHOWN  # or PIPED, or a path
    stderr: str = SHOWN
    piped_to: tuple[int, ...] = ()  # the later steps that its output passes through
    background: bool = False
    reports: Status | None = None  # the status that "$?" stands for in its arguments

    @property
    def program(self) -> str:
        return program_name(self.argv[0]) if self.argv else ""


class Script(NamedTuple):
    steps: tuple[Step, ...]
    status: Status
    understood: bool = True  # False after a syntax error or past a size limit

    def vouches_for(self, index: int) -> bool:
        """Whether exit status 0 proves that this step ran and succeeded."""
        return bool((self.status.if_zero or 0) & succeeded(index))


@cache
def word_set(words: str) -> frozenset[str]:
    """The words of a table entry, which are separated by spaces."""
    return frozenset(words.split())


@lru_cache(maxsize=1024)
def program_name(word: str) -> str:
    """``pytest`` for ``.venv/bin/pytest`` or ``Scripts\\pytest.exe``; ``python`` for ``python3.12``."""
    name = word.replace("\\", "/").rpartition("/")[2]
    if name.lower().endswith((".exe", ".cmd", ".bat")):
        name = name[:-4].lower()
    name = name.partition("@")[0].partition("==")[0]
    stem = name.rstrip("0123456789.").removesuffix("-")
    if stem in ("python", "py", "pypy"):
        return "python"
    return stem if stem in ("pip", "pytest", "gcc", "g++", "clang", "clang++", "php") else name
