"""What a host tells our MCP server about who is calling it."""

from collections.abc import Mapping


def call_id(meta: Mapping[str, object] | None) -> str:
    """The id under which the host's hooks saw this tool call, or "" if it gives none."""
    found = (meta or {}).get("claudecode/toolUseId")
    return found if isinstance(found, str) else ""


def project(environ: Mapping[str, str]) -> str:
    """The folder that the host was started in, or "" if it does not say."""
    return environ.get("CLAUDE_PROJECT_DIR", "")
