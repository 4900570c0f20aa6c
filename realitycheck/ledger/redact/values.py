"""Tells a secret value from a reference to one."""

MASK = "[masked]"

Spans = list[tuple[int, int]]

_REFERENCES = ("${", "$(", "{{", "#{", "<", "%(", "%s", "***", "...", "…", "xxx", "your_", "your-", "env(")
_BLANKS = {"", "none", "null", "nil", "true", "false", "undefined", "yes", "no", "redacted", "[redacted]"}


def is_stand_in(value: str) -> bool:
    """A variable, a template field or a blank, where a secret would go."""
    lowered = value.lower()
    if lowered in _BLANKS or lowered.startswith(_REFERENCES) or MASK[:-1] in value:
        return True
    if value[0] == "$":
        return value[1:].replace(":", "_").isidentifier() or value[1:].isdigit()
    return value[0] + value[-1] in ("{}", "%%") or not any(map(str.isalnum, value))


def looks_random(value: str, shortest: int = 16) -> bool:
    """Long, and switching between letters and digits or between cases more often than names do."""
    if len(value) < shortest or " " in value:
        return False
    sample = value[:64]
    neighbours = list(zip(sample, sample[1:], strict=False))  # noqa: RUF007 (spares an import)
    digits = sum(a.isalnum() and b.isalnum() and a.isdigit() != b.isdigit() for a, b in neighbours)
    humps = sum(a.islower() and b.isupper() for a, b in neighbours)
    return digits >= 3 or (digits + humps) * 5 > len(sample)
