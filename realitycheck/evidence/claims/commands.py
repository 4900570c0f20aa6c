"""What kind of check a command that is quoted in a message stands for."""

import re

from realitycheck.evidence.checks.tasks import kinds_by_name

_PROGRAMS = {
    "test": "pytest unittest tox nox vitest jest mocha ava rspec phpunit pest ctest nextest bats",
    "typecheck": "mypy pyright basedpyright tsc vue-tsc tsgo svelte-check",
    "lint": "ruff eslint biome flake8 pylint golangci-lint rubocop shellcheck stylelint oxlint swiftlint",
    "build": "xcodebuild webpack",
}
KIND_OF_PROGRAM = {program: kind for kind, programs in _PROGRAMS.items() for program in programs.split()}

_LAUNCHERS = (
    "bazel bun bundle bunx cargo cmake composer dart deno dotnet flutter go gradle gradlew hatch just make "
    "mise mix mvn mvnw node npm npx nx pdm playwright pnpm poetry python python3 rake swift task timeout "
    "turbo uv uvx yarn zig"
)
_TASKS = {
    "test": "test tests e2e",
    "typecheck": "typecheck types tsc",
    "lint": "lint clippy vet",
    "build": "build compile",
    "any": "check verify validate ci",
}
_KIND_OF_TASK = {task: kind for kind, tasks in _TASKS.items() for task in tasks.split()}
_NOT_A_RUN = {"install", "add", "--help", "--version", "--collect-only", "py_compile", "compileall", "-c"}
_SELECTORS = "-k -t -p -run --filter --test --grep --package -Dtest --project --workspace= -w -C --dir"


def stand_in(code: str) -> str:
    """Words to put in place of a code span: ``cmd_KIND`` or ``cmd_KIND_some`` for each check in it."""
    checks = [check for part in re.split(r"&&|;", code) if (check := _check(part.split()))]
    return " and ".join(checks) or (
        "cmd_test_some" if re.match(r"test_\w+$|Test[A-Z]\w+$", code) else "code_"
    )


def _check(words: list[str]) -> str:
    while words and ("=" in words[0] or words[0] in ("$", "env", "time")):
        words = words[1:]
    if not words or _NOT_A_RUN.intersection(words):
        return ""
    program = words[0].rpartition("/")[2]
    if program not in _LAUNCHERS.split() and program not in KIND_OF_PROGRAM:
        return ""
    for index, word in enumerate([program, *words[1:8]]):
        task, _, variant = word.lstrip("-").replace("type-check", "typecheck").partition(":")
        kind = KIND_OF_PROGRAM.get(word) or _KIND_OF_TASK.get(task)
        if word.endswith("--check") or not kind:
            continue
        if variant and len(named := kinds_by_name(word)) == 1 and kind != "any":
            [kind] = named  # "test:types" runs no tests
        if kind == "any" and program in ("cargo", "deno"):
            kind = "typecheck"
        targets = any(_is_target(argument) for argument in words[index + 1 :])
        some = variant or targets or any(argument.startswith(tuple(_SELECTORS.split())) for argument in words)
        return f"cmd_{kind}_some" if some else f"cmd_{kind}"
    return ""


def _is_target(argument: str) -> bool:
    whole = argument.rstrip("/") in (".", "./...", "run", "check", "tests", "test", "discover")
    return not whole and not argument.startswith(("-", "2>", "|")) and not argument.isdigit()
