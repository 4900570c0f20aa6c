"""From tree-sitter's tree to lists and pipelines, grouped as bash groups them.

The grammar reads ``a && b 2>&1 | c`` as ``(a && b) | c``, so its grouping is flattened and redone.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

_GROUPINGS = {"list", "pipeline", "negated_command", "redirected_statement", "ERROR"}
_OPERATORS = {"&&", "||", "|", "|&", "&", ";", "!"}
_COMMANDS = {
    *("command", "declaration_command", "unset_command", "test_command", "function_definition"),
    *("variable_assignment", "variable_assignments", "subshell", "compound_statement"),
    *("if_statement", "case_statement", "while_statement", "for_statement", "c_style_for_statement"),
}

# The grammar takes quadratic time on some faulty text. These bound its work by counting, not by a clock,
# so that a replay reads a command as the live gate did.
_ALWAYS_QUICK_BYTES = 1_000
_MOST_BARS = 2_000
_MOST_READS = 10_000  # the longest sound command takes a few hundred
_BYTES_A_READ = 256

# Where a range such as {1..9} could go on, the grammar hands the character to C's isdigit(), which crashes
# past Latin-1. So such a character is spelt in hex, after a marker, while the grammar reads it.
_MARKER = "\x81"
_UNSAFE = r"(\{[0-9]*(?:\.\.[0-9]*)?)([^\x00-\xff])"


class TooLarge(Exception):
    """The command is past a limit, and is not read."""


class Command(NamedTuple):
    node: Node
    redirects: list[Node]


class Pipeline(NamedTuple):
    after: str  # "&&", "||", or "" at the start of a list
    negated: bool
    commands: list[Command]
    with_stderr: set[int]  # the commands that "|&" follows


class AndOr(NamedTuple):
    pipelines: list[Pipeline]
    background: bool


@cache
def _parser() -> Parser:
    import tree_sitter
    import tree_sitter_bash

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))


def parse(source: str) -> Node:
    if not source.isascii():
        source = source.replace(_MARKER, _spelt(_MARKER))
        source = re.sub(_UNSAFE, lambda found: found[1] + _spelt(found[2]), source)
    data = source.encode("utf-8", "replace")
    if len(data) > _ALWAYS_QUICK_BYTES and (data.count(b"|") > _MOST_BARS or _rescans_too_much(data)):
        raise TooLarge
    return _parser().parse(data).root_node


def _spelt(character: str) -> str:
    return f"{_MARKER}{ord(character):06x}"


def text_of(data: bytes) -> str:
    """A stretch of what ``parse`` read, as it was written."""
    text = data.decode("utf-8", "replace")
    if _MARKER not in text:
        return text
    return re.sub(f"{_MARKER}(0[0-9a-f]{{5}}|10[0-9a-f]{{4}})", lambda found: chr(int(found[1], 16)), text)


def _rescans_too_much(data: bytes) -> bool:
    """A trial parse, whose input ends once the lexer has asked for too much of it."""
    reads = 0

    def read(offset: int, _: object) -> bytes:
        nonlocal reads
        reads += 1
        return data[offset : offset + _BYTES_A_READ] if reads <= _MOST_READS else b""

    _parser().parse(read)
    return reads > _MOST_READS


def source_of(node: Node | None) -> str:
    return text_of(node.text or b"") if node else ""


def lists(nodes: Sequence[Node]) -> Iterator[AndOr]:
    """The and-or lists that sibling ``nodes`` spell."""
    pipelines: list[Pipeline] = []
    operator, negated = "", False
    for token in _flatten(nodes):
        if token == "!":
            negated = not negated
        elif isinstance(token, str):
            operator = token
            if token == "&" and pipelines:
                yield AndOr(pipelines, background=True)
                pipelines = []
        else:
            if pipelines and operator in ("|", "|&"):
                if operator == "|&":
                    pipelines[-1].with_stderr.add(len(pipelines[-1].commands) - 1)
                pipelines[-1].commands.append(token)
            elif pipelines and operator in ("&&", "||"):
                pipelines.append(Pipeline(operator, negated, [token], set()))
            else:
                if pipelines:
                    yield AndOr(pipelines, background=False)
                pipelines = [Pipeline("", negated, [token], set())]
            operator, negated = "", False
    if pipelines:
        yield AndOr(pipelines, background=False)


def _flatten(nodes: Sequence[Node]) -> list[Command | str]:
    tokens: list[Command | str] = []
    pending = list(reversed(nodes))
    while pending:
        node = pending.pop()
        kind = node.type
        if kind in _COMMANDS:
            tokens.append(Command(node, []))
        elif kind in _OPERATORS:
            tokens.append(kind)
        elif kind == "redirected_statement" and node.children[0].type == "file_redirect":
            tokens.append(Command(node, []))  # "> file", with no program
        elif kind in _GROUPINGS:
            pending.extend(reversed(node.children))
        elif kind == "file_redirect" and tokens and isinstance(tokens[-1], Command):
            tokens[-1].redirects.append(node)
    return tokens
