"""The lines by which each runner tells its result.

A rule is a piece of text to look for, and a pattern that the line which holds it must start with,
after its indent and any prefix such as ``[lint]``. Counts are read from the line itself.
"""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

Rules: TypeAlias = Mapping[str, str]

_NONE: Rules = {}


class Format(NamedTuple):
    kinds: str
    totals: Rules = _NONE  # a summary: a failure if it counts one, else a pass, or else that no test ran
    passes: Rules = _NONE
    fails: Rules = _NONE
    empty: Rules = _NONE  # no test ran
    signs: Rules = _NONE  # the detail of a failure, which a later pass overrules
    unless: str = ""  # a pattern that voids all these rules, wherever it is in the output
    own_only: bool = False  # too loose to look for in a script's output
    partial: bool = False  # a failure may be told on another line than the pass
