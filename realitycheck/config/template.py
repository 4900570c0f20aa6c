"""The default config, with every value commented out, so that a later default still reaches its owner."""

from realitycheck.config.schema import KEYS, Key
from realitycheck.config.toml_edit import inline


def restriction(key: Key) -> str:
    if not key.user_only:
        return ""
    if key.project_may_set is None:
        return "A project's file cannot set it."
    return f"A project's file can only set it to {inline(key.project_may_set)}."


def commented_defaults() -> str:
    lines = [
        "# realitycheck's settings, each at its default. `realitycheck config show` gives those in effect."
    ]
    current = ""
    for key in KEYS.values():
        section, _, leaf = key.name.rpartition(".")
        lines += ["", f"[{section}]"] if section != current else [""]
        current = section
        lines += [
            f"# {key.help}",
            f"# Allowed: {key.type.allowed}. {restriction(key)}".rstrip(),
            f"# {leaf} = {inline(key.default)}",
        ]
    return "\n".join(lines) + "\n"
