"""Quote removal and expansion. What cannot be known stays as it was written."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from realitycheck.evidence.shell.syntax import source_of, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_LONGEST_VALUE = 10_000  # "a=$a$a", repeated, would otherwise fill the memory
_ESCAPES = {"n": "\n", "t": "\t"}


class Expander:
    def __init__(self, variables: Mapping[str, str], substitute: Callable[[Node], None]) -> None:
        self._variables = variables
        self._substitute = substitute

    def fields(self, node: Node) -> list[str]:
        """The arguments that one word becomes."""
        if node.type == "command_name" and node.children:
            node = node.children[0]
        if node.type in ("simple_expansion", "expansion"):
            known = self._lookup(source_of(node))
            if known is not None:
                return known.split()
        elif node.type in ("string", "brace_expression"):
            written = source_of(node)
            if written.endswith(('$@"', '[@]}"')) and (known := self._lookup(written[1:-1])) is not None:
                return known.split()
        return [self.value(node)]

    def value(self, node: Node) -> str:
        kind, written = node.type, source_of(node)
        if kind == "word":
            return _unescape(written)
        if kind == "raw_string":
            return written[1:-1]
        if kind == "ansi_c_string":
            return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), written[2:-1])
        if kind == "string":
            return self._quoted(node)
        if kind == "concatenation":
            return "".join(self.value(part) for part in node.children)
        if kind == "array":
            return " ".join(self.value(part) for part in node.named_children)
        if kind in ("simple_expansion", "expansion"):
            known = self._lookup(written.lstrip())
            return written if known is None else written[: len(written) - len(written.lstrip())] + known
        if written in ("$(pwd)", "`pwd`"):
            return self._variables.get("PWD", ".")
        if kind in ("command_substitution", "process_substitution"):
            self._substitute(node)
        return written

    def _quoted(self, node: Node) -> str:
        source, parts, position = node.text or b"", [], 1
        for child in node.named_children:
            if child.type != "string_content":
                parts += [_inside_quotes(source[position : child.start_byte - node.start_byte])]
                parts += [self.value(child)]
                position = child.end_byte - node.start_byte
        return "".join(parts) + _inside_quotes(source[position:-1])

    def _lookup(self, written: str) -> str | None:
        name = written[2:-1] if written.startswith("${") else written[1:]
        name, has_default, default = name.removesuffix("[@]").partition(":-")
        known = self._variables.get(name)
        if has_default and not known:
            return default.strip("\"'")
        return known if known is None or len(known) <= _LONGEST_VALUE else None


def _unescape(word: str) -> str:
    if "\\" not in word or re.match(r"(?:[A-Za-z]:|\.{1,2}|\.?venv)\\\w", word):  # a Windows path
        return word
    return re.sub(r"(?s)\\\n|\\(.)", r"\1", word)


def _inside_quotes(source: bytes) -> str:
    text = text_of(source)
    return re.sub(r'\\\n|\\([$`"\\])', r"\1", text) if "\\" in text else text
