"""The entry point. Hooks and the status line skip argparse: it is slow, and its exit 2 blocks a host."""

import sys


def main() -> int:
    arguments = sys.argv[1:]
    piped = not arguments and sys.stdin is not None and not sys.stdin.isatty()
    asks_help = "--help" in arguments or "-h" in arguments
    if piped or (arguments[:1] == ["hook"] and not asks_help):
        from realitycheck.commands.hook import answer_stdin

        return answer_stdin(arguments[1:])
    if arguments == ["statusline"]:
        from realitycheck.commands.statusline import print_line

        return print_line(None)

    from realitycheck.commands.parser import dispatch

    return dispatch(arguments)
