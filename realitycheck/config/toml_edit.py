"""Changes one value in TOML text and keeps every other line, which no TOML writer we use can do."""

import contextlib
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

import tomli_w

KeyPath = tuple[str, ...]


class _Statement(NamedTuple):
    text: str
    table: KeyPath
    path: KeyPath = ()  # empty for a comment or a blank line
    is_header: bool = False

    def is_within(self, path: KeyPath) -> bool:
        return _folded(self.path[: len(path)]) == _folded(path)


def inline(value: object) -> str:
    """``value`` as TOML on one line."""
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    if isinstance(value, dict):
        pairs = ", ".join(f"{_dotted((name,))} = {inline(item)}" for name, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    return tomli_w.dumps({"value": value}).removeprefix("value = ").rstrip("\n")


def set_value(text: str, path: KeyPath, value: object) -> str:
    """Valid TOML ``text`` with ``path`` set, or with it removed if ``value`` is None.

    Raises ValueError if something other than a table stands in the way.
    """
    statements = list(_statements(text))
    for index, statement in enumerate(statements):
        holds = statement.path and _folded(path[: len(statement.path)]) == _folded(statement.path)
        if holds and not statement.is_header:
            statements[index] = statement._replace(text=_reassigned(statement, path, value))
            break
    else:
        statements = [statement for statement in statements if not statement.is_within(path)]
        if value is not None:
            _insert(statements, path, value)
    edited = "".join(statement.text for statement in statements)
    tomllib.loads(edited)
    return edited


def _folded(path: KeyPath) -> KeyPath:
    return tuple(part.lower() for part in path)


def _dotted(path: KeyPath) -> str:
    return ".".join(tomli_w.dumps({part: 0}).removesuffix(" = 0\n") for part in path)


def _parsed(text: str) -> dict[str, Any] | None:
    with contextlib.suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(text)
    return None


def _path_of(tree: object) -> KeyPath:
    path: KeyPath = ()
    while isinstance(tree, dict) and tree:
        name, tree = next(iter(tree.items()))
        path += (name,)
    return path


def _cut(statement: str, mark: str, filler: str = "") -> int:
    """Where ``mark`` first stands outside a string: the parser accepts what comes before it."""
    places = (index for index, character in enumerate(statement) if character == mark)
    return next((index for index in places if _parsed(statement[:index] + filler)), len(statement))


def _statements(text: str) -> Iterator[_Statement]:
    table: KeyPath = ()
    chunk = ""
    for line in text.removesuffix("\n").split("\n") if text else ():
        may_end = not chunk or any(closer in line for closer in ("]", "}", '"""', "'''"))
        chunk += line + "\n"
        if not may_end or (tree := _parsed(chunk)) is None:
            continue
        if not tree:
            yield _Statement(chunk, table)
        elif chunk.lstrip().startswith("["):
            table = _path_of(tree)
            yield _Statement(chunk, table, table, is_header=True)
        else:
            yield _Statement(chunk, table, table + _path_of(_parsed(chunk[: _cut(chunk, "=", "=0")] + "=0")))
        chunk = ""
    if chunk:
        yield _Statement(chunk, table)


def _reassigned(statement: _Statement, path: KeyPath, value: object) -> str:
    text = statement.text
    equals = _cut(text, "=", "=0")
    old = tomllib.loads(f"value {text[equals:]}")["value"]
    new = _with(old, path[len(statement.path) :], value)
    if new is None or (new == old and type(new) is type(old)):
        return "" if new is None else text
    end = len(text[: _cut(text, "#")].rstrip())
    return f"{text[:equals]}= {inline(new)}{text[end:]}"


def _with(tree: object, path: KeyPath, value: object) -> object:
    if not path:
        return value
    if not isinstance(tree, dict):
        raise ValueError(f"a plain value stands where the table with {path[0]} belongs")
    changed = {**tree, path[0]: _with(tree.get(path[0], {}), path[1:], value)}
    return {name: item for name, item in changed.items() if item is not None}


def _insert(statements: list[_Statement], path: KeyPath, value: object) -> None:
    """After the commented-out line for this key, else after its last sibling, else in a new table."""
    parent = path[:-1]
    hints, siblings = [], []
    for index, statement in enumerate(statements):
        here = _folded(statement.table) == _folded(parent)
        if here and statement.text.startswith(f"# {path[-1]} ="):
            hints.append(index)
        elif statement.path and (
            here or (len(statement.table) < len(parent) and statement.is_within(parent))
        ):
            siblings.append(index)
    if places := hints or siblings:
        table = statements[places[-1]].table
        line = f"{_dotted(path[len(table) :])} = {inline(value)}\n"
        statements.insert(places[-1] + 1, _Statement(line, table))
    elif parent:
        gap = "\n" if statements and statements[-1].text.strip() else ""
        statements.append(
            _Statement(f"{gap}[{_dotted(parent)}]\n{_dotted(path[-1:])} = {inline(value)}\n", ())
        )
    else:
        statements.insert(0, _Statement(f"{_dotted(path)} = {inline(value)}\n", ()))
