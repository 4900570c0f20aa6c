"""The older RealityCheck plugin's JSON config, in today's terms."""

from collections.abc import Iterator, Mapping

from realitycheck.config.parse import entries, unknown
from realitycheck.config.schema import KEYS, MAX_JUDGE_SECONDS

_RENAMED = {
    "judge.maxTokens": "judge.max_tokens",
    "judge.timeout": "judge.timeout_seconds",
    "limits.maxConsecutiveFailures": "limits.max_consecutive_failures",
    "limits.maxTotalAttempts": "limits.max_total_attempts",
    "limits.noProgressThreshold": "limits.no_progress_threshold",
    "git.enabled": "judge.include_diff",
    "git.includeDiff": "judge.include_diff",
    "debug.enabled": "debug",
    "debug.dryRun": "mode",
}
_NAMES = {name: name for name in KEYS} | {old.lower(): new for old, new in _RENAMED.items()}


def translate(document: Mapping[str, object], notices: list[str]) -> Iterator[tuple[str, str, object]]:
    """Each setting as (its name in the file, its name today, its value). What has no effect gets a notice."""
    diff_is_off = False
    for written, value in entries(document, ("git", "debug")):
        old = written.lower()
        if value is None or old.startswith(("$", "_", "//")):  # $schema, and keys used as comments
            continue
        if old not in _NAMES:
            dropped = old.partition(".")[0] in ("storage", "performance", "git", "debug")
            known = [*_RENAMED, *KEYS]
            quiet = dropped or len(notices) > 100  # looking for the nearest key is slow
            notices.append(f"{written} has no effect." if quiet else unknown(written, known))
        elif old == "debug.dryrun":
            if value is True:
                yield written, "mode", "warn"
            elif value is not False:
                yield written, "debug", value  # fails as any other switch would
        elif old == "judge.timeout" and isinstance(value, int | float) and not isinstance(value, bool):
            yield f"{written} (in seconds)", _NAMES[old], _seconds(value, notices)
        elif _NAMES[old] != "judge.include_diff":
            yield written, _NAMES[old], value
        elif not diff_is_off:  # either switch turns it off
            diff_is_off = value is False
            yield written, _NAMES[old], value


def _seconds(milliseconds: float, notices: list[str]) -> float:
    if milliseconds > MAX_JUDGE_SECONDS * 1000:
        notices.append(f"judge.timeout is cut to the limit of {MAX_JUDGE_SECONDS} seconds.")
        return MAX_JUDGE_SECONDS
    return max(milliseconds, -1000) / 1000
