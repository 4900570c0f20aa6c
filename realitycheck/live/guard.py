"""Before a tool runs: keeps the user's controls the user's, and edits within the running tasks' files."""

from __future__ import annotations

from realitycheck.hosts import HOSTS, Answer, own_command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from realitycheck.ledger.events import Event
    from realitycheck.live.session import Session

# `hook` and `slash` are here because a made-up payload could do any of the others.
_USERS_VERBS = ("pause", "drop", "plan approve", "plan abandon", "assume reset", "slash", "hook")


def before_tool(session: Session, event: Event, environ: Mapping[str, str]) -> Answer:
    if event["kind"] in ("proposal", "look"):  # a look names the session for our MCP server
        session.append(event)
    elif event["kind"] == "shell" and (verb := _users_verb(event["command"])):
        return Answer(
            refuse=f"Only the user may run `realitycheck {verb}`. If it is needed, say so and stop: "
            "they can use the slash command, or their own terminal."
        )
    elif (event["kind"] == "edit" or _is_verifier(event)) and session.ledger.last_event(session.id, "plan"):
        from realitycheck.live.ownership import why_denied

        return Answer(refuse=why_denied(session, event, _is_verifier(event)))
    return Answer()


def _is_verifier(event: Event) -> bool:
    return "realitycheck-verifier:" in event.get("agent", "")


def _users_verb(command: str) -> str:
    if "realitycheck" not in command:
        return ""
    from realitycheck.evidence.shell import steps

    for step in steps(command):
        if step.argv[:1] in (("echo",), ("printf",), ("grep",), ("rg",), ("git",)) or "--help" in step.argv:
            continue
        for index, word in enumerate(step.argv):
            # A nested client would take a slash command for the user's own typing.
            if step.program in HOSTS and (typed := own_command(word)):
                said = " ".join(typed[1].lower().split()[:2])
                for verb in _USERS_VERBS:
                    if typed[0] == "realitycheck" and verb in (said.partition(" ")[0], said, f"plan {said}"):
                        return verb
            if word.replace("\\", "/").rpartition("/")[2].removesuffix(".exe") == "realitycheck":
                words = _without_options(step.argv[index + 1 : index + 12])
                for verb in _USERS_VERBS:
                    if verb in (" ".join(words[:1]), " ".join(words[:2])):
                        return verb
    return ""


def _without_options(words: tuple[str, ...]) -> list[str]:
    pairs = zip(("", *words), words, strict=False)
    return [word for before, word in pairs if not word.startswith("-") and before != "--session"]
