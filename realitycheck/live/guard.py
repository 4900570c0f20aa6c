"""Before a tool runs: keeps the user's controls the user's."""

from __future__ import annotations

from realitycheck.hosts import Answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from realitycheck.ledger.events import Event
    from realitycheck.live.session import Session

# `hook` and `slash` are here because a made-up payload could do any of the others.
_USERS_VERBS = (("pause",), ("drop",), ("plan", "approve"), ("plan", "abandon"), ("slash",), ("hook",))


def before_tool(session: Session, event: Event, environ: Mapping[str, str]) -> Answer:
    if event["kind"] in ("proposal", "look"):  # a look names the session for our MCP server
        session.append(event)
    elif event["kind"] == "shell" and (verb := _users_verb(event["command"])):
        return Answer(
            refuse=f"Only the user may run `realitycheck {verb}`. If it is needed, say so and stop: "
            "they can use the /realitycheck command, or their own terminal."
        )
    return Answer()


def _users_verb(command: str) -> str:
    if "realitycheck" not in command:
        return ""
    from realitycheck.evidence.shell import steps

    for step in steps(command):
        if step.argv[:1] in (("echo",), ("printf",), ("grep",), ("rg",), ("git",)) or "--help" in step.argv:
            continue
        for index, word in enumerate(step.argv):
            if word.replace("\\", "/").rpartition("/")[2].removesuffix(".exe") == "realitycheck":
                for verb in _USERS_VERBS:
                    if step.argv[index + 1 : index + 1 + len(verb)] == verb:
                        return " ".join(verb)
    return ""
