"""Operands that the shell itself acts on: an exit code, an inline script, a redirect's target."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from realitycheck.evidence.shell import heredocs
from realitycheck.evidence.shell.model import ANYTHING, Facts, Status, Step
from realitycheck.evidence.shell.state import Shell
from realitycheck.evidence.shell.syntax import source_of
from realitycheck.evidence.shell.words import Expander

if TYPE_CHECKING:
    from tree_sitter import Node


def exit_status(step: Step, shell: Shell, facts: Facts) -> Status:
    code = step.argv[1] if len(step.argv) > 1 else "$?"
    last = shell.statuses.get("?", Status(facts, None))
    if code == "0":
        return Status(facts, None)
    if re.fullmatch(r"[1-9]\d?|1\d\d", code):
        return Status(None, facts, last.suspects)
    return (last if code == "$?" else shell.statuses.get(code.strip("${}"), ANYTHING)).given(facts)


def inline_script(step: Step) -> str | None:
    """The script of ``bash -c SCRIPT`` or ``bash <<END``."""
    inline = False
    for previous, word in zip(step.argv, step.argv[1:], strict=False):
        if re.fullmatch(r"-[a-z]+", word):
            if "n" in word:
                return None
            inline |= "c" in word
        elif not word.startswith(("-", "+")) and not re.fullmatch(r"[-+][a-z]*o", previous):
            return word if inline else None
    return step.stdin


def apply_redirect(node: Node, shell: Shell, expander: Expander) -> list[Node]:
    """Applies one redirect, and returns the arguments that follow it."""
    descriptor = source_of(node.child_by_field_name("descriptor"))
    operator = next((child.type for child in node.children if not child.is_named), "")
    words = node.children_by_field_name("destination")
    target = expander.value(words[0]) if words else ""
    if descriptor == heredocs.HERESTRING:
        shell.streams.stdin = target + "\n"
    elif descriptor == heredocs.HEREDOC:
        shell.streams.stdin = {str(n): body for n, body in enumerate(shell.heredocs)}.get(target, "")
    elif ">" in operator:
        shell.streams.redirect(descriptor, operator, target)
    return words[1:]
