"""What Claude Code pipes to a status line command."""

import json

from realitycheck.hosts import payload as fields


def session_and_folder(piped: bytes) -> tuple[str, str]:
    """Either is "" where the input does not say."""
    try:
        state = json.loads(piped)
    except (ValueError, RecursionError):
        return "", ""
    if not isinstance(state, dict):
        return "", ""
    folder = fields.text(fields.table(state, "workspace"), "project_dir") or fields.text(state, "cwd")
    return fields.identifier(state, "session_id"), folder
