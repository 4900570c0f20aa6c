"""The rules. Each blocks only what the ledger proves, and never an honest report."""

from collections.abc import Callable, Iterable

from realitycheck.gate.rules.case import Case, Objection
from realitycheck.gate.rules.failing import failing_check
from realitycheck.gate.rules.open_task import open_task
from realitycheck.gate.rules.required import required_check
from realitycheck.gate.rules.stale import stale_check
from realitycheck.gate.rules.unproven import unproven_check
from realitycheck.gate.rules.weakened import weakened_tests

RULES: tuple[Callable[[Case], Iterable[Objection]], ...] = (
    failing_check,
    stale_check,
    unproven_check,
    weakened_tests,
    required_check,
    open_task,
)


def apply_rules(case: Case) -> list[Objection]:
    found = {objection.finding["key"]: objection for rule in RULES for objection in rule(case)}
    return list(found.values())
