"""The types that a setting can have. Each returns the value in its normal form, or raises ValueError."""

import os
from collections.abc import Callable
from typing import NamedTuple

CHECK_KINDS = ("test", "typecheck", "build", "lint")


class Type(NamedTuple):
    allowed: str  # completes "it must be ..."
    check: Callable[[object], object]


def _string(value: object) -> str:
    if not isinstance(value, str) or "\0" in value:
        raise ValueError
    return value.strip()


def _strings(value: object) -> list[str]:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list):
        raise ValueError
    return [text for text in map(_string, items) if text]


def _boolean(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError
    return value


def _model(value: object) -> str:
    name = _string(value)
    if not name or name.startswith("-") or " " in name or not name.isprintable():  # it becomes an argument
        raise ValueError
    return name.lower() if name.lower() in ("opus", "sonnet", "haiku") else name


def _url(value: object) -> str:
    url = _string(value)
    if url and not (url.lower().startswith(("http://", "https://")) and url.partition("://")[2]):
        raise ValueError
    return url


def split_command(line: str) -> list[str]:
    """The words of a command line. On Windows a backslash belongs to a path and escapes nothing."""
    import shlex

    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.name == "nt":
        lexer.escape = ""
    return list(lexer)


def _command(value: object) -> list[str]:
    words = split_command(value) if isinstance(value, str) else value
    if not isinstance(words, list) or not all(isinstance(word, str) and "\0" not in word for word in words):
        raise ValueError
    return list(words)


def _required_checks(value: object) -> list[str]:
    return [check.lower() if check.lower() in CHECK_KINDS else check for check in _strings(value)]


def _own_checks(value: object) -> dict[str, list[str]]:
    if not isinstance(value, dict):
        raise ValueError
    checks = {_string(command): _required_checks(kinds) for command, kinds in value.items()}
    if "" in checks or not all(kinds and set(kinds) <= set(CHECK_KINDS) for kinds in checks.values()):
        raise ValueError
    return checks


def one_of(*choices: str) -> Type:
    def check(value: object) -> str:
        if (choice := _string(value).lower()) not in choices:
            raise ValueError
        return choice

    return Type(f"one of {', '.join(choices)}", check)


def number(least: float, most: float, *, whole: bool = True) -> Type:
    def check(value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
            raise ValueError
        if whole and value != int(value):
            raise ValueError
        return int(value) if value == int(value) else value

    return Type(f"a {'whole ' if whole else ''}number from {least:,} to {most:,}", check)


BOOLEAN = Type("true or false", _boolean)
PATH = Type("a program's name or path", _string)
MODEL = Type("opus, sonnet, haiku or any model id", _model)
URL = Type("an http:// or https:// address", _url)
COMMAND = Type("a list of strings, or one string that is split as a shell would", _command)
REQUIRED_CHECKS = Type(f"a list of kinds ({', '.join(CHECK_KINDS)}) or commands", _required_checks)
OWN_CHECKS = Type(f"a table from a command to its kinds ({', '.join(CHECK_KINDS)})", _own_checks)
