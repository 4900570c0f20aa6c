"""The three limits that keep the gate from trapping an agent. Only the user's next prompt resets them."""

import hashlib
from collections.abc import Sequence

from realitycheck.config.schema import Config
from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.freshness import latest_runs
from realitycheck.ledger.events import Decision, Finding


def progress_digest(evidence: Evidence) -> str:
    """Changes with the content, and with any check result that is new. Rerunning a red check is no news."""
    results = sorted(
        repr((run.check.command, run.folder, run.check.outcome, run.check.passed, run.check.failed))
        for run in latest_runs(evidence)
    )
    return hashlib.sha256(ascii((evidence.timeline.digest, results)).encode()).hexdigest()[:16]


def blocks_so_far(evidence: Evidence) -> list[Decision]:
    return [decision for decision in evidence.turn_decisions if decision["outcome"] == "blocked"]


def limit_reached(
    blocks: Sequence[Decision], findings: Sequence[Finding], progress: str, config: Config
) -> str:
    """Which limit forbids one more block, or "" if none does."""
    limits = config["limits"]
    if len(blocks) >= limits["max_total_attempts"]:
        return f"{len(blocks)} blocks for one prompt (max_total_attempts)"
    unchanged = 1
    while unchanged <= len(blocks) and blocks[-unchanged]["progress"] == progress:
        unchanged += 1
    if unchanged >= limits["no_progress_threshold"]:
        return f"{unchanged} stops in a row with no change and no new check result (no_progress_threshold)"
    fruitless = _fruitless_blocks([*(block["findings"] for block in blocks), findings])
    if fruitless >= limits["max_consecutive_failures"]:
        return f"{fruitless} blocks in a row that closed no finding (max_consecutive_failures)"
    return ""


def _fruitless_blocks(rounds: list[Sequence[Finding]]) -> int:
    """How many of the latest blocks had every one of their findings come back."""
    keys = [{finding["key"] for finding in findings} for findings in rounds]
    count = 0
    while count + 1 < len(keys) and keys[-count - 2] <= keys[-count - 1]:
        count += 1
    return count
