"""The entry point. Hooks and the status line skip argparse: it is slow, and its exit 2 blocks a host."""

import sys


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[-1:] == ["--plugin"] and arguments[0] in ("--plugin", "hook", "slash", "statusline"):
        from realitycheck.plugin.calls import answer

        return answer(arguments[:-1])
    piped = not arguments and sys.stdin is not None and not sys.stdin.isatty()
    asks_help = "--help" in arguments or "-h" in arguments
    if piped or (arguments[:1] == ["hook"] and not asks_help):
        from realitycheck.commands.hook import answer_stdin

        return answer_stdin(arguments[1:])
    names_session = len(arguments) == 3 and arguments[:2] == ["statusline", "--session"]
    if arguments == ["statusline"] or (names_session and not arguments[2].startswith("-")):
        from realitycheck.commands.statusline import print_line

        return print_line(arguments[2] if names_session else None)

    from realitycheck.commands.parser import dispatch

    return dispatch(arguments)
