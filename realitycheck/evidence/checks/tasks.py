"""Task runners, whose tasks are checks or not by their names: npm scripts, make targets, Maven goals."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from realitycheck.evidence.checks.arguments import folder_of, narrowed, options_and_operands
from realitycheck.evidence.checks.model import Check
from realitycheck.evidence.checks.runners import RUNNERS
from realitycheck.evidence.shell.model import word_set
from realitycheck.evidence.shell.state import join


class TaskRunner(NamedTuple):
    """Lists of words are separated by spaces."""

    family: str
    verbs: str = ""  # words that may come before the task
    values: str = ""  # options that take a value
    directory: str = ""
    packages: str = ""
    filters: str = ""
    never_with: str = ""
    several: bool = False  # every operand is a task, rather than the first one only
    default: str = ""  # the task that it runs when none is named
    formats: str = ""


class Invocation(NamedTuple):
    check: Check  # the scope that the runner's own options give
    tasks: list[str]
    rest: Sequence[str]  # what is handed to the task


_NPM = TaskRunner(
    "npm",
    "run run-script workspaces foreach recursive",
    "--loglevel --reporter --workspace-concurrency",
    "--prefix -C --dir --cwd",
    "--workspace --filter -F",
)
_MAVEN = TaskRunner(
    "mvn",
    "",
    "-P -s -T -rf",
    "-f --file",
    "-pl --projects",
    "-Dtest -Dit.test -Dgroups",
    "-v",
    True,
    "",
    "maven",
)
_GRADLE = TaskRunner(
    "gradle",
    "",
    "-x --exclude-task --console --configuration --dependency --task",
    "-p --project-dir",
    "",
    "--tests",
    "-m -v help",
    True,
    "",
    "gradle gradle-empty",
)
_MAKE = TaskRunner(
    "make", "", "-f --file -I -o", "-C --directory", "", "", "-n -q -p -v --just-print", True, "all"
)

TASK_RUNNERS = {
    **dict.fromkeys(("pnpm", "yarn", "bun"), _NPM),
    **dict.fromkeys(("mvn", "mvnw"), _MAVEN),
    **dict.fromkeys(("gradle", "gradlew"), _GRADLE),
    **dict.fromkeys(("make", "gmake", "mingw32-make"), _MAKE),
    "npm": _NPM._replace(packages="--workspace -w"),
    "turbo": TaskRunner("npm", "run", "--concurrency", "--cwd", "--filter -F", several=True),
    "lerna": TaskRunner("npm", "run", packages="--scope"),
    "nx": TaskRunner("nx", "run run-many affected", packages="-p --projects"),
    "just": TaskRunner(
        "just", directory="-d --working-directory -f --justfile", never_with="-l -n --show -s"
    ),
    "mise": TaskRunner("mise", "run r", "-j -E", "-C --cd", never_with="-n"),
    "task": TaskRunner("task", "", "-t", "-d --dir", never_with="-l -n", several=True),
    "rake": TaskRunner("rake", directory="-C", never_with="-T -n", several=True, default="test"),
    "sbt": TaskRunner("sbt", several=True),
    "deno": TaskRunner("deno", "task", directory="--cwd"),
    "composer": TaskRunner("composer", "run run-script", directory="-d --working-dir"),
    **{name: TaskRunner(name) for name in ("poe", "invoke", "gulp", "grunt", "ant", "mage")},
}
_BUILT_IN = ("ci", "install", "i", "add", "audit", "why", "view", "info", "outdated", "tasks", "doctor")

_NEVER_A_CHECK = word_set("watch serve clean install setup deps generate gen seed report open")
_OTHER_VERBS = word_set("dev start deploy publish dependency help list init prepare up down update")
_WORDS = {
    "typecheck": "typecheck typechecks typechecking tsc types type typings typing mypy pyright tsd dtslint",
    "lint": "lint linter lints eslint biome clippy vet ruff flake8 pylint rubocop stylelint checkstyle "
    "shellcheck ktlint detekt pmd spotbugs validate",
    "build": "build rebuild compile bundle assemble",
    "test": "test tests unittest unittests testsuite runtests spec specs e2e pytest jest vitest mocha "
    "coverage cov",
}
_FORMATTERS = word_set("fmt format formatting prettier spotless style")
_VAGUE = word_set("check checks ci verify qa precommit preflight")
_MAKE_BUILDS = r"(?:all|world|default|release|debug|opt|bootstrap|lib\w*)(?:\.opt)?$|.*/"
_LIFECYCLE = {
    "mvn": dict.fromkeys(("package", "verify", "install"), "build test") | {"test-compile": "build"},
    "gradle": {"build": "build test", "check": "test lint", "classes": "build", "testClasses": "build"},
    "make": {"check": "test"},
}


def read_invocation(runner: TaskRunner, arguments: Sequence[str], scope: Check) -> Invocation:
    tasks: list[str] = []
    if arguments[:1] and arguments[0] == "workspace" and len(arguments) > 2:
        scope, arguments = scope._replace(packages=(arguments[1],)), arguments[2:]
    valued = " ".join((runner.values, runner.directory, runner.packages, runner.filters))
    rest: list[str] = []
    for option, value in options_and_operands(arguments, valued):
        # Only npm keeps reading its own options after the script's name, and only up to "--".
        handed_on = tasks and not runner.several and ("--" in rest or "-w" not in runner.packages.split())
        if handed_on or option == "--":
            rest += filter(None, (option, value))
        elif option in runner.directory.split():
            scope = scope._replace(directory=join(scope.directory, folder_of(value)))
        elif option in runner.packages.split():
            scope = scope._replace(packages=(*scope.packages, *value.split(",")))
        elif option in runner.filters.split() or (not option and runner.several and _selects(value)):
            scope = scope._replace(filters=(*scope.filters, f"{option} {value}".strip()))
        elif option in ("--target", "--targets") and value:
            tasks += value.split(",")
        elif option or (not tasks and value in runner.verbs.split()) or re.search(r"=|^\d+$|^\$\(", value):
            continue
        elif tasks and not runner.several:
            rest.append(value)
        else:
            tasks.append(value)
    return Invocation(scope, tasks or runner.default.split(), rest)


def task_checks(runner: TaskRunner, invocation: Invocation, arguments: Sequence[str]) -> Check | None:
    scope, tasks, rest = invocation
    if not tasks or set(runner.never_with.split()).intersection(arguments):
        return None
    if runner.verbs and tasks[0] in _BUILT_IN and not set(runner.verbs.split()).intersection(arguments):
        return None
    if runner.family in ("gradle", "nx") and any(":" in task for task in tasks):
        projects = [task.rpartition(":")[0].strip(":") for task in tasks]
        scope = scope._replace(packages=tuple(dict.fromkeys(filter(None, projects))))
        tasks = [task.rpartition(":")[2] for task in tasks]
    elif runner.family == "npm" and tasks in (["t"], ["tst"]):
        tasks = ["test"]
    named = {task: kinds for task in tasks if (kinds := _kinds(runner, task, arguments))}
    kinds = frozenset().union(*named.values())
    if re.search(
        r"-D(?:skipTests|maven\.test\.skip)(?!=false)|(?:-x|--exclude-task) test\b", " ".join(arguments)
    ):
        kinds = kinds - {"test"} or frozenset({"build"} if kinds else ())
    if not kinds:
        return None
    check = scope._replace(
        runner=f"{runner.family}:{'+'.join(named)}",
        kinds=kinds,
        formats=frozenset(runner.formats.split()),
        quiet=(runner.family == "make" and kinds == {"build"})
        or (runner.family in ("mvn", "gradle") and bool({"-q", "--quiet"}.intersection(arguments))),
        tells_failure=scope.tells_failure and not {"-s", "--silent", "-q", "--quiet"}.intersection(arguments),
        vague=any(is_vague(task) for task in named),
    )
    return narrowed(check, RUNNERS["jasmine" if "test" in kinds else "eslint"], rest)


def kinds_by_name(name: str) -> frozenset[str]:
    """What a script called ``name`` checks: "test:unit" tests, and "test:types" checks types."""
    words = _words(name)
    if _is_other_work(words):
        return frozenset()
    kinds = {kind for kind, known in _WORDS.items() if set(known.split()).intersection(words)}
    if _FORMATTERS.intersection(words):
        kinds |= {"lint"} if {"check", "verify", "test"}.intersection(words) else set()
    if len(kinds) > 1 and "and" not in words:
        kinds = {"build"} if words[0] in _WORDS["build"].split() else kinds - {"test"}
    return frozenset(kinds or (("lint",) if _VAGUE.intersection(words) else ()))


def is_vague(name: str) -> bool:
    return set(_words(name)) <= _VAGUE | {"all", "full", "validate", "run", "sh"}


def _is_other_work(words: list[str]) -> bool:
    return not words or words[0] in _OTHER_VERBS or not _NEVER_A_CHECK.isdisjoint(words)


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"e2e|flake8|[A-Z]?[a-z]+|[A-Z]+", name)]


def _selects(word: str) -> bool:
    """Whether a make variable such as ``TEST=parser`` picks out part of the work."""
    return bool(re.match(r"\w{0,20}(?:TEST|DIR|PKG|FILTER|ARGS|FILE|SPEC)\w{0,20}=", word))


def _kinds(runner: TaskRunner, task: str, arguments: Sequence[str]) -> frozenset[str]:
    if task in _LIFECYCLE.get(runner.family, ()):
        return frozenset(_LIFECYCLE[runner.family][task].split())
    if re.search(r"\.(?:[cm]?[jt]sx?|o|so|a|exe|bin|elf)$", task):  # a file, to be made or to be run
        return frozenset({"build"} if runner.family == "make" else ())
    kinds = kinds_by_name(task)
    if kinds or runner.family not in ("make", "gradle") or _is_other_work(_words(task)):
        return kinds
    if runner.family == "gradle":
        return frozenset({"build"} if task.endswith(("jar", "Jar")) else ())
    if "-C" in arguments[:-1] and "test" in kinds_by_name(arguments[arguments.index("-C") + 1]):
        return frozenset({"test"})
    builds = re.match(_MAKE_BUILDS, task) or any(word.startswith("-j") for word in arguments)
    return frozenset({"build"} if builds else ())
