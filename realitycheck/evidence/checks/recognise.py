"""Decides whether one step is a check."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TypeAlias

from realitycheck.evidence.checks.arguments import narrowed
from realitycheck.evidence.checks.model import Check
from realitycheck.evidence.checks.runners import NEVER_WITH, RUNNERS, Runner
from realitycheck.evidence.checks.tasks import (
    TASK_RUNNERS,
    is_vague,
    kinds_by_name,
    read_invocation,
    task_checks,
)
from realitycheck.evidence.shell import Step, steps
from realitycheck.evidence.shell.model import program_name
from realitycheck.evidence.shell.state import join

OwnCommands: TypeAlias = tuple[tuple[str, tuple[str, ...]], ...]

_INTERPRETERS = ("python", "node", "php", "ruby", "bash", "sh", "zsh", "bun", "pwsh")
_SCRIPT = (
    r"(?:run[-_]?)?(?:all[-_]|unit[-_]?)?(?:tests?|lint|typecheck|build)(?:[-_]all)?\.(?:sh|bash|ps1)|"
    r"run[-_]?(?:all[-_])?tests?(?:\.\w+)?"
)
_SCRIPT_FOLDER = r"(?:^|/)(?:bin|scripts?)/(?:test|lint|typecheck|build)$"
_TEST_FILE = r"test_\w+\.(?:py|rb)|tests?\.py|\w+_test\.(?:py|rb)|[\w.-]+\.test\.[cm]?[jt]s"
_NAME_START = r"(?<![\w.+])(?<!\w-)_?([a-z][a-z+]*+)[\w.+-]*+(?![/\\])"
_TEST_SUFFIX = r"tests?\.(?:py|rb|sh|bash|ps1)|[ (]-m[a-z]"
_NEVER_WITH = frozenset(NEVER_WITH.split())
_INTERPRETER_VALUES = ("-r", "--require", "--import", "--loader", "--cwd", "--filter", "-d", "-I", "-W", "-X")
_TELL_FAILURE = ("pnpm", "yarn", "bun", "make", "gmake", "just", "mise", "task")
_LEADING_OPTIONS = ("-C", "--cwd", "--config", "-f", "--manifest-path")
_TASK_LAUNCHER = r"\b(?:(?:pdm|hatch|pixi|pipenv|rye|poetry|uv) run|rtk)\b"


def may_hold_check(command: str, own: OwnCommands) -> bool:
    """A cheap test that spares most commands the parser: some word's file name starts like a check's."""
    starts = re.findall(_NAME_START, command.lower())
    return bool(own or not _name_starts().isdisjoint(starts) or re.search(_TEST_SUFFIX, command))


@cache
def _name_starts() -> frozenset[str]:
    scripts = "test tests run runtest runtests lint typecheck rtk"
    names = " ".join(key.split()[0] for key in (*RUNNERS, *TASK_RUNNERS))
    return frozenset(re.findall(_NAME_START, f"{names} {scripts}"))


def recognise(step: Step, own: OwnCommands = ()) -> Check | None:
    if not step.argv or asks_for_information(step.argv):
        return None
    scope = Check("", frozenset(), step.directory, packages=step.packages)
    argv = _without_interpreter(step.argv)
    return _own(argv, scope, own) or _known(argv, scope) or _script(argv, scope, step.text)


def asks_for_information(argv: Sequence[str]) -> bool:
    if argv[:1] and program_name(argv[0]) == "clang-format":  # whose way to check is --dry-run
        argv = [word for word in argv if word != "--dry-run"]
    return "-h" in argv[-1:] or not _NEVER_WITH.isdisjoint(argv)


def _without_interpreter(argv: tuple[str, ...]) -> tuple[str, ...]:
    """``manage.py test`` for ``python manage.py test``."""
    if program_name(argv[0]) not in _INTERPRETERS:
        return argv
    if argv[1:2] == ("--run",):
        return ("npm", "run", *argv[2:])
    for position, word in enumerate(argv[1:], 1):
        if word in ("--test", "-c", "-e", "-n", "-l", "--check"):
            break
        if not word.startswith("-") and argv[position - 1] not in _INTERPRETER_VALUES:
            return argv[position:] if re.search(r"[./]|^artisan$", word) else argv
    return argv


@lru_cache(maxsize=256)
def _own_steps(command: str) -> list[Step]:
    return [step for step in steps(command) if step.argv and step.program != "cd"]


def _own(argv: tuple[str, ...], scope: Check, own: OwnCommands) -> Check | None:
    for command, kinds in sorted(own, key=lambda entry: -len(entry[0])):
        for wanted in _own_steps(command)[-1:] if not _is_pipeline(command) else _own_steps(command)[:1]:
            program, *arguments = _without_interpreter(wanted.argv)
            places = (join(".", argv[0]), join(scope.directory, argv[0]))
            same = any(f"/{place}".endswith("/" + join(".", program)) for place in places)
            if same and kinds and list(argv[1 : 1 + len(arguments)]) == arguments:
                check = scope._replace(runner=command, kinds=frozenset(kinds))
                return narrowed(check, RUNNERS["jasmine"], argv[1 + len(arguments) :])
    return None


def _is_pipeline(command: str) -> bool:
    return any(step.piped_to for step in _own_steps(command))


def _known(argv: Sequence[str], scope: Check) -> Check | None:
    program = program_name(argv[0])
    if "node_modules/" in argv[0]:
        program = re.sub(r"\.[cm]?js$", "", program).lstrip("_")
    if program in ("docker", "podman") and argv[1:2] in (("compose",), ("buildx",)):
        argv = argv[1:]
    if found := _row(program, argv[1:]):
        return _direct(*found, scope)
    if program not in TASK_RUNNERS:
        return None
    runner = TASK_RUNNERS[program]
    invocation = read_invocation(runner, argv[1:], scope)
    # pnpm, yarn and bun run an installed program when no script has its name.
    if runner.family == "npm" and program != "npm" and invocation.tasks:
        task, rest = invocation.tasks[0], tuple(invocation.rest)
        if task == "exec" and rest:
            return _known(rest, invocation.check)
        if task != "build" and (task in ("turbo", "nx", "lerna") or _row(task, rest)):
            return _known((task, *rest), invocation.check)
    scope = invocation.check._replace(tells_failure=program in _TELL_FAILURE)
    return task_checks(runner, invocation._replace(check=scope), argv[1:])


def _row(program: str, arguments: Sequence[str]) -> tuple[str, Runner, Sequence[str]] | None:
    """The runner's row, by the longest subcommand, and the arguments that are left."""
    verbs = [
        position
        for position, word in enumerate(arguments[:8])
        if not word.startswith(("-", "+"))
        and (position == 0 or arguments[position - 1] not in _LEADING_OPTIONS)
    ]
    for used in (verbs[:2], verbs[:1], []):
        key = " ".join((program, *(arguments[position] for position in used)))
        if key in RUNNERS:
            rest = [word for n, word in enumerate(arguments) if n not in used and not word.startswith("+")]
            return key, RUNNERS[key], rest
    return None


def _direct(key: str, runner: Runner, arguments: Sequence[str], scope: Check) -> Check | None:
    words = {word.partition("=")[0] for word in arguments}
    if words & {*runner.never_with.split()} or (runner.only_with and not words & {*runner.only_with.split()}):
        return None
    if key == "ruff" and "format" in words:
        return None
    name = runner.alias or key.replace(" ", ":")
    check = scope._replace(
        runner=name,
        kinds=frozenset(runner.kinds.split()),
        formats=frozenset(runner.formats.split()),
        quiet=runner.quiet
        or (runner.formats in ("rustc cargo-errors", "ruff") and bool(words & {"-q", "--quiet"})),
        always_zero=runner.formats == "gofmt" or "--exit-zero" in words,
    )
    check = narrowed(check, runner, arguments)
    if runner.formats == "cc rustc" and not check.targets:
        return None  # a compiler with no source is being asked about itself
    return _by_mode(check, words)


def _by_mode(check: Check, words: set[str]) -> Check:
    """The runners whose arguments change what they check."""
    if (check.runner, True) in (("cargo:test", "--no-run" in words), ("go:test", "-c" in words)):
        formats = check.formats & {"rustc", "gobuild"}
        return check._replace(
            runner=f"{check.runner}:build", kinds=frozenset({"build"}), formats=formats, quiet="-c" in words
        )
    if check.runner == "tsc" and words & {"-b", "--build", "--outDir"} and "--noEmit" not in words:
        return check._replace(kinds=check.kinds | {"build"})
    if check.runner in ("xcodebuild", "cmake", "ninja") and words & {
        "test",
        "check",
        "test-without-building",
    }:
        return check._replace(runner=f"{check.runner}:test", kinds=frozenset({"test"}), quiet=False)
    if check.runner in ("tox", "nox"):
        names = [name for one in check.filters for name in one.partition(" ")[2].split(",")]
        kinds = [kinds_by_name(name) or frozenset({"test"}) for name in names]
        return check._replace(kinds=frozenset().union(*kinds) or check.kinds, vague=not names)
    return check


def _script(argv: tuple[str, ...], scope: Check, text: str) -> Check | None:
    """A script or a launcher's task whose name leaves no doubt, such as ``./run_tests.sh``."""
    name = program_name(argv[0])
    if re.fullmatch(_TEST_FILE, name):
        targets, filters = (join(".", argv[0]),), tuple(word for word in argv[1:] if word != "-v")
        kinds = frozenset({"test"})
        return scope._replace(
            runner="script", kinds=kinds, targets=targets, filters=filters, needs_summary=True
        )
    is_task = "/" not in argv[0] and "." not in name and re.search(_TASK_LAUNCHER, text)
    if not (is_task or re.fullmatch(_SCRIPT, name) or re.search(_SCRIPT_FOLDER, argv[0])):
        return None
    kinds = kinds_by_name(name)
    check = scope._replace(runner=f"script:{name}", kinds=kinds, vague=is_vague(name))
    return narrowed(check, RUNNERS["jasmine"], argv[1:]) if kinds else None
