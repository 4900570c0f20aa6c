"""Failures that the user can act on. Each message names the cause and ends with the fix."""


class Problem(Exception):
    """Shown as one line, with no traceback."""

    exit_code = 1


class Refusal(Problem):
    """The request was understood and is not allowed."""


class BadInput(Problem):
    """Bad usage, or input that cannot be read."""

    exit_code = 2
