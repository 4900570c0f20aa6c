"""Walks a command as bash would, following both outcomes of every step at once."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from realitycheck.evidence.shell import heredocs, syntax
from realitycheck.evidence.shell.launchers import unwrap
from realitycheck.evidence.shell.model import (
    ANYTHING,
    CAPTURED,
    NEVER,
    PIPED,
    Facts,
    Script,
    Status,
    Step,
    both,
    failed,
    succeeded,
)
from realitycheck.evidence.shell.operands import apply_redirect, exit_status, inline_script
from realitycheck.evidence.shell.state import Shell, join
from realitycheck.evidence.shell.syntax import Command, Pipeline, TooLarge, source_of
from realitycheck.evidence.shell.words import Expander

if TYPE_CHECKING:
    from tree_sitter import Node

LONGEST_COMMAND = 50_000  # characters, heredocs aside
MOST_COMMANDS = 1_000
_MOST_ROUNDS = 12  # a longer loop is walked once, as one of unknown length
_SHELLS = ("bash", "sh", "zsh", "dash", "ksh", "ash")
_CANNOT_FAIL = ("true", ":", "echo", "printf", "set")


def steps(command: str) -> Sequence[Step]:
    """The simple commands of ``command``, in the order in which they would start."""
    return read_script(command).steps


@lru_cache(maxsize=4096)
def read_script(command: str) -> Script:
    walk, shell = _Walk(), Shell()
    try:
        status = walk.source(command.replace("\r\n", "\n"), shell, 0).merge(shell.exits)
    except (TooLarge, RecursionError):
        return Script((), ANYTHING, understood=False)  # the steps so far would tell half a story
    return Script(tuple(walk.steps), status if walk.understood else ANYTHING, walk.understood)


class _Walk:
    """Each method takes the facts that hold on the way in, and returns the status on the way out."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.understood = True
        self._budget = MOST_COMMANDS

    def source(self, text: str, shell: Shell, facts: Facts) -> Status:
        outer = shell.heredocs
        text, shell.heredocs = heredocs.lift(text)
        if len(text) > LONGEST_COMMAND:
            raise TooLarge
        root = syntax.parse(text)
        self.understood &= not root.has_error
        status = self._block(root.children, shell, facts)
        shell.heredocs = outer
        return status

    def _block(self, nodes: Sequence[Node], shell: Shell, facts: Facts) -> Status:
        status = Status(facts, None)
        for pipelines, background in syntax.lists(nodes):
            if background:
                child = shell.fork()
                child.background = True
                self._and_or(pipelines, child, status.regardless)
                status = shell.statuses["?"] = Status(status.regardless, None)
            else:
                status = self._and_or(pipelines, shell, status.regardless)
        return status

    def _and_or(self, pipelines: list[Pipeline], shell: Shell, facts: Facts) -> Status:
        status, tested = NEVER, shell.tested
        for pipeline in pipelines:
            if pipeline.after == "&&":
                facts, status = status.if_zero, status._replace(if_zero=None)
            elif pipeline.after == "||":
                facts, status = status.if_nonzero, Status(status.if_zero, None)
            shell.tested = tested or pipeline.negated or pipeline is not pipelines[-1]
            before = dict(shell.statuses)
            ran = self._pipeline(pipeline, shell, facts)
            shell.keep_where_skipped(before, status.regardless)
            # Bash does not exit for a group as such, only for the commands inside it.
            if shell.errexit and not shell.tested and not _is_group(pipeline):
                shell.exits = shell.exits.merge(ran._replace(if_zero=None))
                ran = Status(ran.if_zero, None)
            status = shell.statuses["?"] = status.merge(ran)
        shell.tested = tested
        return status

    def _pipeline(self, pipeline: Pipeline, shell: Shell, facts: Facts) -> Status:
        if len(pipeline.commands) == 1:
            parts = [self._command(pipeline.commands[0], shell, facts)]
        else:
            parts = self._piped(pipeline, shell, facts)
        status = parts[-1]
        for part in parts[:-1] if shell.pipefail else ():
            status = status.merge(part)._replace(if_zero=both(status.if_zero, part.if_zero))
        shell.set_pipe_statuses(() if _is_group(pipeline) else parts)
        return Status(status.if_nonzero, status.if_zero) if pipeline.negated else status

    def _piped(self, pipeline: Pipeline, shell: Shell, facts: Facts) -> list[Status]:
        parts, stages = [], []
        for position, command in enumerate(pipeline.commands):
            child, start = shell.fork(), len(self.steps)
            if command is not pipeline.commands[-1]:
                child.streams.stdout = PIPED
            if position in pipeline.with_stderr:
                child.streams.stderr = PIPED
            parts.append(self._command(command, child, facts).merge(child.exits))
            if len(self.steps) > start:
                stages.append(range(start, len(self.steps)))
        readers = tuple(stage[-1] for stage in stages)
        for following, stage in enumerate(stages[:-1], 1):
            for index in stage:
                step = self.steps[index]
                if PIPED in (step.stdout, step.stderr):
                    self.steps[index] = step._replace(piped_to=step.piped_to + readers[following:])
        return parts

    def _command(self, command: Command, shell: Shell, facts: Facts) -> Status:
        self._budget -= 1
        if self._budget < 0:
            raise TooLarge
        node, outer = command.node, shell.streams
        shell.streams = outer.copy()
        own = [child for child in node.children if child.type == "file_redirect"]
        expander = self._expander(shell, facts)
        # The grammar files the words after a redirect's target under the redirect.
        strays = [word for one in own + command.redirects for word in apply_redirect(one, shell, expander)]
        if node.type == "command" and not source_of(node.child_by_field_name("name")):
            status = self._assign(node, shell, facts)
        elif node.type in ("command", "redirected_statement"):
            status = self._simple([*node.named_children, *strays], shell, facts)
        else:
            status = self._compound(node, shell, facts)
        shell.streams = outer
        return status

    def _expander(self, shell: Shell, facts: Facts) -> Expander:
        def substitute(node: Node) -> None:
            child = shell.fork()
            child.streams.stdout, child.streams.writes, child.errexit = CAPTURED, (), False
            shell.statuses["$()"] = self._block(node.children, child, facts).merge(child.exits)

        return Expander(shell.variables, substitute)

    def _compound(self, node: Node, shell: Shell, facts: Facts) -> Status:
        kind = node.type
        if kind == "subshell":
            child = shell.fork()
            return self._block(node.children, child, facts).merge(child.exits)
        if kind == "compound_statement" and node.children[0].type == "{":
            return self._block(node.children, shell, facts)
        if kind == "if_statement":
            return self._if(node, shell, facts)
        if kind in ("for_statement", "while_statement", "c_style_for_statement"):
            return self._loop(node, shell, facts)
        if kind in ("variable_assignment", "variable_assignments", "declaration_command"):
            return self._assign(node, shell, facts)
        if kind == "function_definition" and (body := node.child_by_field_name("body")):
            shell.functions[source_of(node.child_by_field_name("name"))] = body
            return Status(facts, None)
        if kind == "case_statement":
            arms = [self._block(arm.children, shell, facts) for arm in node.named_children[1:]]
            return Status(facts, facts, sum({arm.suspects for arm in arms}))
        return self._test(source_of(node), shell, facts)

    def _test(self, written: str, shell: Shell, facts: Facts) -> Status:
        """``[ $? -eq 0 ]`` passes a status on; any other test may go either way."""
        compared = re.fullmatch(r"\[\[? (\S+) (-eq|==?|-ne|!=) \"?0\"? \]\]?", written)
        if compared and (seen := shell.status_in(compared[1])):
            seen = seen.given(facts)
            return Status(seen.if_nonzero, seen.if_zero) if compared[2] in ("-ne", "!=") else seen
        return self._record(Step(("test",), shell.directory, text=written), facts)

    def _assign(self, node: Node, shell: Shell, facts: Facts) -> Status:
        shell.statuses.pop("$()", None)
        for one in [node] if node.type == "variable_assignment" else node.named_children:
            if one.type == "variable_assignment":
                name, value = source_of(one.child_by_field_name("name")), one.child_by_field_name("value")
                text = self._expander(shell, facts).value(value) if value else ""
                status = shell.status_in(text)
                shell.variables[name] = f"${{{name}}}" if status else text
                shell.statuses.pop(name, None)
                if status:
                    shell.statuses[name] = status.given(facts)
        captured = shell.statuses.pop("$()", None)
        return captured if captured and node.type != "declaration_command" else Status(facts, None)

    def _condition(self, nodes: Sequence[Node], shell: Shell, facts: Facts) -> Status:
        tested, shell.tested = shell.tested, True
        status = self._block(nodes, shell, facts)
        shell.tested = tested
        return status

    def _if(self, node: Node, shell: Shell, facts: Facts) -> Status:
        status = NEVER
        for clause in (node, *(child for child in node.children if child.type.endswith("_clause"))):
            kinds = [child.type for child in clause.children]
            if "then" not in kinds:
                return status.merge(self._block(clause.children, shell, facts))
            then = kinds.index("then")
            condition = self._condition(clause.children[:then], shell, facts)
            status = status.merge(self._block(clause.children[then:], shell, condition.if_zero))
            facts = condition.if_nonzero
        return status.merge(Status(facts, None))

    def _loop(self, node: Node, shell: Shell, facts: Facts) -> Status:
        body = node.child_by_field_name("body")
        expander, name = self._expander(shell, facts), source_of(node.child_by_field_name("variable"))
        values = [field for word in node.children_by_field_name("value") for field in expander.fields(word)]
        outer, shell.jumps = shell.jumps, NEVER
        if 0 < len(values) <= _MOST_ROUNDS and not re.search(r"[$`*?{]", "".join(values)):
            status = Status(facts, None)
            for value in values:
                shell.variables[name] = value
                status = self._block(body.children if body else (), shell, status.regardless)
            if shell.jumps != NEVER:
                status = Status(facts, facts, status.suspects)
        else:
            shell.variables.pop(name, None)
            if node.type == "while_statement":
                self._condition(node.children, shell, facts)
            status = Status(facts, facts, self._block(body.children if body else (), shell, facts).suspects)
        shell.jumps = outer
        return status

    def _simple(self, nodes: Sequence[Node], shell: Shell, facts: Facts) -> Status:
        expander = self._expander(shell, facts)
        words: list[str] = []
        written = []
        for node in nodes:
            if node.type == "subshell":  # after "time"
                return self._compound(node, shell, facts)
            if node.type == "variable_assignment":
                written.append(source_of(node))
            elif node.type not in ("file_redirect", "comment"):
                fields, source = expander.fields(node), source_of(node)
                words += fields
                written += (
                    map(shlex.quote, fields) if "$" in source and "$" not in "".join(fields) else [source]
                )
        launch, streams = unwrap(words), shell.streams
        step = Step(
            launch.argv,
            join(shell.directory, launch.directory),
            streams.writes,
            streams.stdin,
            text=shell.remote_text or " ".join(written),
            packages=launch.packages,
            stdout=streams.stdout,
            stderr=streams.stderr,
            background=shell.background or launch.detached,
            reports=shell.status_in(" ".join(words)),
        )
        if step.program in _SHELLS and (script := inline_script(step)) is not None:
            child = shell.fork()
            child.directory, child.background, child.streams.stdin = step.directory, step.background, None
            child.errexit = child.pipefail = child.tested = False
            child.remote_text = step.text if launch.remote else shell.remote_text
            child.set_options(step.argv[1 : step.argv.index(script) if script in step.argv else None])
            return self.source(script, child, facts).merge(child.exits)
        return self._run(step, shell, facts)

    def _run(self, step: Step, shell: Shell, facts: Facts) -> Status:
        program, arguments = step.program, step.argv[1:]
        if program == "eval":
            return self.source(" ".join(arguments), shell, facts)
        if body := shell.functions.pop(program, None):  # out while it runs, so that recursion ends
            shell.variables.update({str(n): word for n, word in enumerate(arguments, 1)})
            shell.variables["@"] = " ".join(arguments)
            outer, shell.returns = shell.returns, NEVER
            status = self._command(Command(body, []), shell, facts).merge(shell.returns)
            shell.functions[program], shell.returns = body, outer
            return status
        if program in ("exit", "return"):
            status = exit_status(step, shell, facts)
            if program == "exit":
                shell.exits = shell.exits.merge(status)
            else:
                shell.returns = shell.returns.merge(status)
            return NEVER
        if program in ("cd", "pushd", "popd"):
            shell.change_directory(program, arguments)
        elif program == "set":
            shell.set_options(arguments)
        elif program in ("break", "continue"):
            shell.jumps = Status(facts, None)
        elif program == "trap" and re.search(r"\bexit\b", " ".join(arguments[:1])):
            shell.exits = ANYTHING
        status = self._record(step, facts)
        if step.text.startswith("exec ") and program != "exec":
            shell.exits, status = shell.exits.merge(status), NEVER
        return status

    def _record(self, step: Step, facts: Facts) -> Status:
        index = len(self.steps)
        self.steps.append(step._replace(needs=facts or 0))
        if step.background or (step.program in _CANNOT_FAIL and not step.writes):
            return Status(facts, None)
        if_zero = None if step.program == "false" else both(facts, succeeded(index))
        return Status(if_zero, both(facts, failed(index)), 0 if facts is None else failed(index))


def _is_group(pipeline: Pipeline) -> bool:
    """Whether it is one "{ }", "if", "case" or loop, which runs in the present shell."""
    return len(pipeline.commands) == 1 and pipeline.commands[0].node.type.endswith("_statement")
