"""The entry point. Hooks and the status line skip argparse: it is slow, and its exit 2 blocks a host."""

import gc
import io
import os
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main() -> int:
    arguments = sys.argv[1:]
    usual = gc.get_threshold()
    collect_rarely()
    if (code := _answer_host(arguments)) is not None:
        return leave_quickly(code)
    gc.set_threshold(*usual)

    from realitycheck.commands.parser import dispatch

    return dispatch(arguments)


def _answer_host(arguments: list[str]) -> int | None:
    """The exit code, or None if this is no call that a host waits for."""
    if arguments[-1:] == ["--plugin"] and arguments[0] in ("--plugin", "hook", "slash", "statusline"):
        from realitycheck.plugin.calls import answer

        return answer(arguments[:-1])
    piped = not arguments and _has_piped_input()
    asks_help = "--help" in arguments or "-h" in arguments
    if piped or (arguments[:1] == ["hook"] and not asks_help):
        from realitycheck.commands.hook import answer_stdin

        return answer_stdin(arguments[1:])
    names_session = len(arguments) == 3 and arguments[:2] == ["statusline", "--session"]
    if arguments == ["statusline"] or (names_session and not arguments[2].startswith("-")):
        from realitycheck.commands.statusline import print_line

        return print_line(arguments[2] if names_session else None)
    return None


def _has_piped_input() -> bool:
    stdin = sys.stdin and sys.stdin.buffer
    try:
        return isinstance(stdin, io.BufferedReader) and not stdin.isatty() and bool(stdin.peek(1))
    except OSError:  # nohup leaves a stdin that cannot be read
        return False


def collect_rarely() -> None:
    """A hook is over before its garbage matters."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def leave_quickly(code: int) -> int:
    """Taking the interpreter apart costs a tenth of a hook's time, so it is skipped where that is safe."""
    if "atexit" in sys.modules or "threading" in sys.modules or sys.getprofile():
        gc.freeze()
        return code
    try:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
    finally:
        os._exit(code)
