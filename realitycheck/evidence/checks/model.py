"""A check as the command names it, and as it ran."""

from typing import Literal, NamedTuple, TypeAlias

KINDS = ("test", "typecheck", "build", "lint")

Outcome: TypeAlias = Literal["pass", "fail", "unknown"]
WhyUnknown: TypeAlias = Literal["", "running", "hidden", "no_tests", "not_reached"]


class Check(NamedTuple):
    runner: str
    kinds: frozenset[str]
    directory: str = "."
    targets: tuple[str, ...] = ()
    filters: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    formats: frozenset[str] = frozenset()  # what it prints; empty for a script, which may run anything
    quiet: bool = False  # it ends without a summary when all is well
    tells_failure: bool = False  # a failure always ends with a line that says so
    always_zero: bool = False  # it exits 0 whatever it finds
    needs_summary: bool = False  # a test file run directly, which counts only if a runner sums it up
    vague: bool = False  # its name, such as "ci", does not say which kinds it runs


class Summary(NamedTuple):
    outcome: Outcome  # unknown when it says that no test ran
    kinds: frozenset[str]
    text: str
    passed: int | None = None
    failed: int | None = None
    skipped: int | None = None


class CheckRun(NamedTuple):
    command: str  # runnable as it is, without pipes or redirects
    runner: str  # "pytest", "cargo:test"; "npm:test" for npm, pnpm, yarn and bun alike
    kinds: frozenset[str]
    directory: str = "."  # relative to where the command started, or absolute
    targets: tuple[str, ...] = ()  # the paths that narrow it, relative to directory
    filters: tuple[str, ...] = ()  # the name filters and selectors that narrow it
    packages: tuple[str, ...] = ()  # the workspace members that it selects by name
    exit_trustworthy: bool = False  # the command exits 0 only if this check ran and passed
    outcome: Outcome = "unknown"
    why_unknown: WhyUnknown = ""
    could_not_start: bool = False  # it failed for a missing tool, script or path, or for bad usage
    summary: str = ""
    passed: int | None = None
    failed: int | None = None
    skipped: int | None = None
    edits_before: bool = False
    edits_after: bool = False
    on_stash: bool = False  # it ran on stashed or checked-out content, as a baseline
