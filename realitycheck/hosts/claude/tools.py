"""Claude Code's tool calls as events. Hook payloads and transcripts share these shapes."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from realitycheck.ledger.events import Event, Json, Shell

SHELL_TOOLS = ("Bash", "PowerShell")
EDIT_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
# MCP tools do not say whether they write or run checks, so go by name and leave the others alone.
WRITING_MCP_TOOLS = "mcp__.*__.*(write|edit|create|replace|insert|delete|rename|move|patch|apply).*"
# Only as exact as every host's regular expressions allow; mcp_calls.py tells "latest" from "test".
_CHECKING_MCP_TOOLS = "mcp__.*__.*([Tt]est|[Bb]uild|[Ll]int|[Cc]heck|[Dd]iagnos).*"
RECORDED_MCP_TOOLS = (WRITING_MCP_TOOLS, _CHECKING_MCP_TOOLS)
# Patterns for the names of the tools that concern us, before a call and after it.
_ACTING_TOOLS = (*SHELL_TOOLS, *EDIT_TOOLS, "ExitPlanMode")
GUARDED_TOOLS = (*_ACTING_TOOLS, "mcp__.*realitycheck.*")
RECORDED_TOOLS = (*_ACTING_TOOLS, "AskUserQuestion", "CronCreate", "ScheduleWakeup", *RECORDED_MCP_TOOLS)

_EXIT_PREFIX = "Exit code "
_HOST_KEEPS_CHARACTERS = 30_000


def tool_event(name: str, arguments: Json, response: object, error: str | None) -> Event | None:
    """The event for a finished call. ``error`` is the failure text, or None if the host saw none."""
    details = response if isinstance(response, dict) else {}
    if name in SHELL_TOOLS:
        return _shell(str(arguments.get("command") or ""), details, error)
    if name in EDIT_TOOLS:
        path = arguments.get("file_path") or arguments.get("notebook_path")
        return {"kind": "edit", "paths": [str(path)] if path else []}
    if error is not None:
        return None
    if name == "AskUserQuestion" and isinstance(answers := details.get("answers"), dict) and answers:
        text = "\n".join(f"Q: {question}\nA: {answer}" for question, answer in answers.items())
        return {"kind": "prompt", "origin": "answer", "text": text}
    if name == "ExitPlanMode" and not details.get("isAgent"):
        plan = details.get("plan") or arguments.get("plan")
        return {"kind": "prompt", "origin": "plan", "text": str(plan)} if plan else None
    if name in ("CronCreate", "ScheduleWakeup") and arguments.get("prompt"):
        return {"kind": "scheduled", "text": str(arguments["prompt"])}
    return None


def _shell(command: str, details: Json, error: str | None) -> Shell:
    if error is not None:
        return _failed_shell(command, error)
    output = "\n".join(str(part) for part in (details.get("stdout"), details.get("stderr")) if part)
    event: Shell = {"kind": "shell", "command": command, "output": output, "exit_code": 0, "is_error": False}
    if details.get("backgroundTaskId"):
        event["background"] = str(details["backgroundTaskId"])
    if "background" in event or details.get("interrupted"):
        event["exit_code"] = event["is_error"] = None
    elif details.get("returnCodeInterpretation"):  # exit 1 from grep, diff or test is shown as a success
        event["exit_code"], event["is_error"] = 1, True
    if details.get("persistedOutputPath"):
        event["tail_lost"] = True
    return event


def _failed_shell(command: str, error: str) -> Shell:
    first, _, rest = error.removeprefix("Error: ").partition("\n")
    code = first.removeprefix(_EXIT_PREFIX).strip()
    if not (first.startswith(_EXIT_PREFIX) and code.isdecimal() and len(code) < 12):
        # Interrupted, denied or never started: that says nothing about the command itself.
        return {"kind": "shell", "command": command, "output": error, "exit_code": None, "is_error": None}
    event: Shell = {
        "kind": "shell",
        "command": command,
        "output": rest,
        "exit_code": int(code),
        "is_error": True,
    }
    before, marker, _ = rest.partition(" characters truncated]")
    cut = before.rpartition("[")[2] if marker else ""
    if cut.isdecimal() and len(cut) < 12 and int(cut) + len(rest) >= _HOST_KEEPS_CHARACTERS:
        event["tail_lost"] = True
    return event
