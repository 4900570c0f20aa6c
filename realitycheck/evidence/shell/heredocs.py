"""Takes heredocs out of a command before it is parsed.

The grammar loses the pipe in ``a <<END 2>&1 | b`` and the command in ``a <<END; b``. So heredocs and
herestrings become plain input redirects on two descriptors that no real command uses.
"""

import re

HEREDOC = "9998"
HERESTRING = "9999"

_IN_CODE = r"""(?s)\\.|'[^']*'?|(?<![^\s;&|(])#[^\n]*|\(\([^()]*\)\)|<<<|<<|["()\n]"""
_IN_QUOTES = r"""(?s)\\.|\$\((?!\()|\""""
_DELIMITER = r"""(-?)[ \t]*((?:'[^'\n]*'|"[^"\n]*"|[^\s;&|<>()'"])+)"""


def lift(command: str) -> tuple[str, list[str]]:
    """The command with ``9998<N`` in place of its Nth heredoc, and the heredocs' bodies."""
    if "<<" not in command:
        return command, []
    in_code, in_quotes, delimiter = re.compile(_IN_CODE), re.compile(_IN_QUOTES), re.compile(_DELIMITER)
    kept: list[str] = []
    bodies: list[str] = []
    waiting: list[tuple[str, bool]] = []
    nesting = ["("]
    position = 0
    while found := (in_quotes if nesting[-1] == '"' else in_code).search(command, position):
        kept.append(command[position : found.start()])
        token, position = found[0], found.end()
        if token == "<<<":
            token = f" {HERESTRING}<"
        elif token == "<<" and (start := delimiter.match(command, position)):
            token, position = f" {HEREDOC}<{len(bodies) + len(waiting)} ", start.end()
            waiting.append((re.sub(r"""['"\\]""", "", start[2]), bool(start[1])))
        elif token == "\n":
            for end, strip_tabs in waiting:
                body, position = _body(command, position, end, strip_tabs)
                bodies.append(body)
            waiting.clear()
        elif token + nesting[-1] in ('""', ")(") and len(nesting) > 1:
            nesting.pop()
        elif token in ('"', "(", "$("):
            nesting.append(token[-1])
        kept.append(token)
    return "".join(kept) + command[position:], bodies


def _body(command: str, position: int, end: str, strip_tabs: bool) -> tuple[str, int]:
    lines: list[str] = []
    while position < len(command):
        stop = command.find("\n", position) + 1 or len(command)
        line = command[position:stop].lstrip("\t") if strip_tabs else command[position:stop]
        if line.rstrip("\n") == end:
            return "".join(lines), stop
        if line.startswith(end + ")"):  # bash lets the last line close a substitution too
            return "".join(lines), stop - len(line) + len(end)
        lines.append(line)
        position = stop
    return "".join(lines), position
