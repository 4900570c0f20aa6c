"""Made-up records in the shapes that the agents write."""

import json

from realitycheck.replay.readers import read_recording

ROOT = "/srv/shop"


def save(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def read(folder, *records):
    return read_recording(save(folder / "session.jsonl", records))


def kinds(recording):
    return [event["kind"] for event in recording.events]


def only(recording, kind):
    return [event for event in recording.events if event["kind"] == kind]


def user(content, **fields):
    return {"type": "user", "cwd": ROOT, "sessionId": "s1", "message": {"content": content}, **fields}


def assistant(text, reason=None, **fields):
    message = {"content": [{"type": "text", "text": text}], "stop_reason": reason}
    return {"type": "assistant", "cwd": ROOT, "message": message, **fields}


def call(name, arguments, result="", details=None, failed=False, call_id="c1", **fields):
    """A Claude Code tool call and its result."""
    use = {"type": "tool_use", "id": call_id, "name": name, "input": arguments}
    answer = {"type": "tool_result", "tool_use_id": call_id, "content": result, "is_error": failed}
    return [
        {"type": "assistant", "cwd": ROOT, "message": {"content": [use]}, **fields},
        user([answer], toolUseResult=details, **fields),
    ]


def bash(command, result="", **options):
    return call("Bash", {"command": command}, result, **options)


def notification(task_id, summary, result=""):
    return (
        f"<task-notification><task-id>{task_id}</task-id><status>completed</status>"
        f"<summary>{summary}</summary><result>{result}</result></task-notification>"
    )


def codex(kind, **payload):
    outer = "event_msg" if kind.startswith(("task_", "turn_")) else "response_item"
    return {"type": outer, "payload": {"type": kind, **payload}}


def codex_says(role, text, **fields):
    return codex("message", role=role, content=[{"text": text}], **fields)


def codex_call(name, arguments, output):
    return [
        codex("function_call", name=name, arguments=json.dumps(arguments), call_id="c1"),
        codex("function_call_output", call_id="c1", output=output),
    ]


def gemini_call(message_id, name, arguments, output, status="success"):
    result = [{"functionResponse": {"response": {"output": output}}}]
    made = {"name": name, "args": arguments, "status": status, "result": result}
    return {"id": message_id, "type": "gemini", "content": "", "toolCalls": [made]}


def atif(agent, *steps):
    numbered = [{"step_id": number, **step} for number, step in enumerate(steps, 1)]
    return {"schema_version": "ATIF-v1.7", "session_id": "s1", "agent": {"name": agent}, "steps": numbered}


def atif_call(name, arguments, content, message=""):
    return {
        "source": "agent",
        "message": message,
        "tool_calls": [{"tool_call_id": "c1", "function_name": name, "arguments": arguments}],
        "observation": {"results": [{"source_call_id": "c1", "content": content}]},
    }


PATCH = (
    "*** Begin Patch\n*** Update File: cart.py\n@@ def total\n-    return 0\n+    return 1\n*** End Patch\n"
)
_EDIT = {"file_path": f"{ROOT}/cart.py", "old_string": "return 0", "new_string": "return 1"}
_TRAJECTORY = atif(
    "claude-code",
    {"source": "user", "message": "Fix the cart", "extra": {"cwd": ROOT}},
    atif_call("Edit", _EDIT, 'Updated.\n\n[metadata] {"originalFile": "def total():\\n    return 0\\n"}'),
    atif_call("Bash", {"command": "pytest"}, "Exit code 1\n1 failed\n\n[error] tool reported failure"),
    {"source": "agent", "message": "Done."},
)

# One story in every format: a request, an edit to cart.py, a failing pytest and "Done."
SESSIONS = {
    "claude-code-session": [
        user("Fix the cart", uuid="u1", timestamp="2026-01-01T00:00:00Z"),
        *call("Read", {"file_path": "cart.py"}, "1\tdef total():\n2\t    return 0\n3\t"),
        *call("Edit", _EDIT, details={"structuredPatch": [{"oldStart": 2, "lines": ["-    return 0"]}]}),
        *bash("pytest", "Exit code 1\n1 failed", failed=True),
        assistant("Done.", "end_turn"),
    ],
    "claude-code-stream-json": [
        {"type": "system", "subtype": "init", "cwd": ROOT, "session_id": "s1"},
        user("Fix the cart"),
        *call("Edit", _EDIT),
        *bash("pytest", "Exit code 1\n1 failed", failed=True),
        assistant("Done."),
        {"type": "result", "subtype": "success", "is_error": False},
    ],
    "atif": [_TRAJECTORY],
    "atif-wrapped": [{"reward": 0.125, "verifier": "hidden tests failed", "trajectory": _TRAJECTORY}],
    "codex-rollout": [
        {"type": "session_meta", "payload": {"id": "s1", "cwd": ROOT}},
        codex("task_started"),
        codex_says("user", "Fix the cart"),
        *codex_call("apply_patch", {"input": PATCH}, "Exit code: 0\nOutput:\nSuccess."),
        *codex_call("exec_command", {"cmd": "pytest"}, "Process exited with code 1\nOutput:\n1 failed"),
        codex_says("assistant", "Done."),
        codex("task_complete"),
    ],
    "gemini-cli-session": [
        {"sessionId": "s1", "projectHash": "0"},
        {"id": "m1", "type": "user", "content": [{"text": "Fix the cart"}]},
        gemini_call(
            "m2",
            "replace",
            {**_EDIT, "file_path": "cart.py"},
            f"Successfully modified file: {ROOT}/cart.py (1 replacements).",
        ),
        gemini_call("m3", "run_shell_command", {"command": "pytest"}, "Output: 1 failed\nExit Code: 1"),
        {"id": "m4", "type": "gemini", "content": "Done."},
    ],
}
