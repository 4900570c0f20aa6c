import hashlib
import json

from tests.support.transcripts import (
    PATCH,
    ROOT,
    SESSIONS,
    atif,
    atif_call,
    call,
    codex,
    codex_call,
    codex_says,
    gemini_call,
    kinds,
    only,
    read,
    user,
)

CODEX = SESSIONS["codex-rollout"][:3]
GEMINI = SESSIONS["gemini-cli-session"][:2]
RUNNING = "Process running with session ID 7\nOutput:\n"


def test_codex_context_and_feedback_are_not_prompts(tmp_path):
    recording = read(
        tmp_path,
        *CODEX,
        codex_says("user", "# AGENTS.md instructions for /srv/shop\n\nBe brief"),
        codex_says("user", "<environment_context>\n<shell>zsh</shell>\n</environment_context>"),
        codex_says("user", "Docs too"),
        codex_says("assistant", "Done."),
        codex_says("user", '<hook_prompt id="1">Run the tests</hook_prompt>'),
        codex_says("assistant", "Really."),
        codex("task_complete"),
    )
    first, second, stop, again = recording.events
    assert (second["text"], second["turn"]) == ("Docs too", first["turn"])
    assert (stop.get("continued"), again["continued"]) == (None, True)


def test_codex_polls_add_up_to_one_result(tmp_path):
    recording = read(
        tmp_path,
        *CODEX,
        *codex_call("exec_command", {"cmd": "pytest", "workdir": "api"}, RUNNING + "a\n"),
        *codex_call("write_stdin", {"session_id": 7}, RUNNING + "b\n"),
        *codex_call("write_stdin", {"session_id": 7}, "Process exited with code 1\nOutput:\nc\n"),
    )
    _, shell, end = recording.events
    assert (shell["background"], shell["exit_code"], shell["cwd"]) == ("7", None, f"{ROOT}/api")
    assert (end["background"], end["exit_code"], end["output"]) == ("7", 1, "a\nb\nc\n")


def test_codex_refusals_failed_patches_and_aborts(tmp_path):
    recording = read(
        tmp_path,
        *CODEX,
        *codex_call("exec_command", {"cmd": "rm a.py"}, "exec_command failed: rejected"),
        *codex_call("apply_patch", {"input": PATCH}, "apply_patch verification failed"),
        codex_says("assistant", "Trying again.", phase="commentary"),
        codex_says("user", "<turn_aborted>\nStopped.\n</turn_aborted>"),
        codex("turn_aborted"),
    )
    assert kinds(recording) == ["prompt", "interrupt"]


def test_a_check_through_an_mcp_tool_is_unseen_work(tmp_path):
    namespaced = codex("function_call", namespace="mcp__xcode", name="build", arguments="{}", call_id="c1")
    for lines in (
        [user("Fix it"), *call("mcp__xcode__build", {})],
        [*CODEX, namespaced, codex("function_call_output", call_id="c1", output="")],
        [*GEMINI, gemini_call("m2", "mcp_xcode_build", {}, "")],
    ):
        assert [event["what"] for event in only(read(tmp_path, *lines), "unseen")] == ["mcp__xcode__build"]


def test_an_older_codex_shell_call(tmp_path):
    result = json.dumps({"output": "1 failed", "metadata": {"exit_code": 1}})
    _, shell = read(
        tmp_path, *CODEX, *codex_call("shell", {"command": ["bash", "-lc", "pytest"]}, result)
    ).events
    assert (shell["command"], shell["output"], shell["exit_code"]) == ("pytest", "1 failed", 1)


def test_a_gemini_message_that_is_written_again_counts_once(tmp_path):
    states = [
        gemini_call("m2", "run_shell_command", {"command": "ls"}, "Output: a", status)
        for status in ("scheduled", "success", "success")
    ]
    recording = read(
        tmp_path, *GEMINI, *states, {"$set": {"messages": [GEMINI[1], states[-1]]}}, {"$rewindTo": "m2"}
    )
    assert (kinds(recording), recording.warnings) == (["prompt", "shell"], [])
    assert recording.events[1]["exit_code"] == 0


def test_a_gemini_document_is_placed_by_its_project_hash(tmp_path):
    write = gemini_call("m2", "write_file", {"file_path": f"{ROOT}/src/a.py", "content": "x\n"}, "")
    session = {
        "sessionId": "s1",
        "projectHash": hashlib.sha256(ROOT.encode()).hexdigest(),
        "messages": [GEMINI[1], write],
    }
    (edit,) = only(read(tmp_path, session), "edit")
    assert (edit["root"], edit["line"], list(edit["changes"])) == (ROOT, 2, ["src/a.py"])


def test_mini_swe_agent_boilerplate_and_submission(tmp_path):
    task = (
        "Please solve this issue: Sort it\n\n"
        "You can execute bash commands and edit files to implement the necessary changes.\n## Rules"
    )
    recording = read(
        tmp_path,
        atif(
            "mini-swe-agent",
            {"source": "user", "message": task},
            atif_call("bash", {"keystrokes": "cd /app && make"}, '{"returncode": 2, "output": "no"}'),
            atif_call("bash", {"keystrokes": "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"}, "", "Sorted."),
        ),
    )
    prompt, shell, stop = recording.events
    assert (prompt["text"], shell["exit_code"], stop["message"], stop["line"]) == ("Sort it", 2, "Sorted.", 3)
    assert shell["root"] == "/app"
    assert any("inferred" in limit for limit in recording.limits)


def test_a_trajectory_drops_repeated_output_and_skill_bodies(tmp_path):
    skill = json.dumps({"type": "text", "text": "Base directory for this skill: /skills/a\n\nDo things"})
    ran = atif_call(
        "Bash", {"command": "ls"}, 'a.py\n\n[stdout]\na.py\n[metadata] {"noOutputExpected": false}'
    )
    (shell,) = read(tmp_path, atif("claude-code", {"source": "user", "message": skill}, ran)).events
    assert (shell["output"], shell["exit_code"]) == ("a.py", 0)


def test_an_unknown_codex_item_is_a_warning(tmp_path):
    (warning,) = read(tmp_path, *SESSIONS["codex-rollout"], codex("reasoning"), codex("novel")).warnings
    assert warning.endswith(":11: skipped 1 record of unknown type (novel)")
