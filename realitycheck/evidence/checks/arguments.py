"""Reads from a runner's arguments how much of the project it covers."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from realitycheck.evidence.checks.model import Check
from realitycheck.evidence.checks.runners import COMMON_VALUES, Runner
from realitycheck.evidence.shell.state import join

_NOT_TARGETS = frozenset(
    ["run", "r", "discover", "related", "analyse", "analyze", "lint", "true", "false", "-"]
)
_MANIFEST = r"\.(?:json|toml|xml|gradle|kts|sln|csproj)$|(?:^|/)(?:Makefile|[Jj]ustfile)$"


def options_and_operands(arguments: Sequence[str], valued: str) -> Iterator[tuple[str, str]]:
    """Each option with its value or "", and each operand as ``("", operand)``."""
    takes_value = valued.split()
    position = 0
    while position < len(arguments):
        word = arguments[position]
        position += 1
        option, has_value, value = word.partition("=")
        if not word.startswith("-") or word == "-":
            yield "", word
        elif has_value:
            yield option, value
        elif word in takes_value and position < len(arguments) and not arguments[position].startswith("-"):
            yield word, arguments[position]
            position += 1
        else:
            yield word, ""


def narrowed(check: Check, runner: Runner, arguments: Sequence[str]) -> Check:
    """``check`` with the directory, targets, filters and packages that ``arguments`` give it."""
    directory, targets, filters, packages = check.directory, [], [*check.filters], [*check.packages]
    valued = " ".join((COMMON_VALUES, runner.values, runner.filters, runner.packages, runner.directory))
    for option, value in options_and_operands(arguments, valued):
        if option in runner.filters.split() or option in runner.switches.split():
            filters.append(f"{option} {value}".strip())
        elif option in runner.packages.split():
            packages.append(value)
        elif option in runner.directory.split():
            directory = join(directory, folder_of(value))
            if re.search(r"tsconfig\.[\w.-]+\.json$", value):
                filters.append(posixpath.basename(value))
        elif option or runner.operands == "ignored" or value in _NOT_TARGETS or value.isdigit():
            continue
        elif runner.operands == "names" or (runner.operands == "either" and not _is_path(value)):
            filters.append(value)
        else:
            path = re.split(r"::|:\d+$", value)[0]
            targets.append(_target(path))
            if path != value:
                filters.append(targets[-1] + value[len(path) :])
    return check._replace(
        directory=directory,
        targets=() if "." in targets else tuple(dict.fromkeys(targets)),
        filters=tuple(filters),
        packages=tuple(packages),
    )


def folder_of(path: str) -> str:
    return posixpath.dirname(path) if re.search(_MANIFEST, path) else path


def _is_path(word: str) -> bool:
    return "/" in word or "\\" in word or word in (".", "test", "tests", "src", "spec")


def _target(path: str) -> str:
    """A pattern stands for the folder that it starts in, when it takes in all of that folder."""
    return join(".", re.sub(r"(?:^|/)(?:\.\.\.|\*\*(?:/\*(?:\.[^./]*)?)?|\*)$", "", path))
