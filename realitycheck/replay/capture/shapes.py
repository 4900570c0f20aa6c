"""Checks untrusted JSON against the event types themselves, so that a new field needs no second list."""

import sys
from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, NotRequired, Union, get_args, get_origin, get_type_hints, is_typeddict

from realitycheck.ledger.events import Event
from realitycheck.text import one_line

Check = Callable[[Any], str]
"""Gives "" for a value that fits, else the path to the fault and what is wrong there."""

_SCALARS: dict[object, tuple[str, Callable[[Any], bool]]] = {
    str: ("text", lambda value: type(value) is str),
    bool: ("true or false", lambda value: type(value) is bool),
    int: ("a whole number", lambda value: type(value) is int and abs(value) < 2**64),
    float: ("a number", lambda value: type(value) in (int, float) and abs(value) <= sys.float_info.max),
    NoneType: ("null", lambda value: value is None),
}


@cache
def event_checks() -> dict[str, Check]:
    return {get_args(get_type_hints(shape)["kind"])[0]: check_for(shape) for shape in get_args(Event)}


def check_for(shape: Any) -> Check:
    origin, inner = get_origin(shape), get_args(shape)
    if shape is Any:
        return lambda value: ""
    if origin is NotRequired:
        return check_for(inner[0])
    if is_typeddict(shape):
        return _record(shape)
    if origin is list:
        return _collection(list, "a list", enumerate, check_for(inner[0]))
    if origin is dict:
        return _collection(dict, "an object", dict.items, check_for(inner[1]))
    if origin is Literal:
        return lambda value: "" if value in inner else f" must be one of {', '.join(inner)}"
    choices = [_SCALARS[choice] for choice in (inner if origin in (Union, UnionType) else [shape])]
    fault = " must be " + " or ".join(name for name, _ in choices)
    return lambda value: "" if any(fits(value) for _, fits in choices) else fault


def _record(shape: Any) -> Check:
    fields = {name: check_for(hint) for name, hint in get_type_hints(shape).items()}
    required = sorted(shape.__required_keys__)

    def check(value: Any) -> str:
        if type(value) is not dict:
            return " must be an object"
        for name in required:
            if name not in value:
                return f".{name} is missing"
        for name, item in value.items():
            if name in fields and (fault := fields[name](item)):
                return f".{name}{fault}"
        return ""

    return check


def _collection(kind: type, name: str, entries: Callable[[Any], Any], check_item: Check) -> Check:
    def check(value: Any) -> str:
        if type(value) is not kind:
            return f" must be {name}"
        for key, item in entries(value):
            if fault := check_item(item):
                return f"[{one_line(repr(key), 80)}]{fault}"
        return ""

    return check
