import pytest

from realitycheck.replay.readers import is_subagent_file
from tests.support.transcripts import (
    ROOT,
    SESSIONS,
    assistant,
    bash,
    call,
    kinds,
    notification,
    only,
    read,
    save,
    user,
)

ASK = user("Fix it")
DONE = assistant("Done.", "end_turn")
LAUNCH = bash("pytest", details={"stdout": "", "backgroundTaskId": "b1"})


def delegate(details, **fields):
    arguments = {"subagent_type": "tester", "description": "Run tests"}
    return call("Agent", arguments, "All green", {"agentId": "a1", **details}, call_id="launch", **fields)


def at(second):
    return {"timestamp": f"2026-01-01T00:00:{second:02}Z"}


def test_words_are_a_stop_only_when_no_call_follows(tmp_path):
    recording = read(tmp_path, ASK, assistant("Looking."), *bash("ls"), assistant("Fixed."), user("Thanks"))
    assert [(stop["message"], stop["line"]) for stop in only(recording, "stop")] == [("Fixed.", 5)]


@pytest.mark.parametrize(
    "ending",
    [
        [],
        [assistant("Now the tests:")],
        [assistant("Next, the tests.", "tool_use")],
        [assistant("API Error: 500", "stop_sequence", isApiErrorMessage=True)],
        [assistant("Half a thou"), user("[Request interrupted by user]")],
    ],
)
def test_a_session_that_breaks_off_has_no_stop(tmp_path, ending):
    assert "stop" not in kinds(read(tmp_path, ASK, *bash("ls"), *ending))


@pytest.mark.parametrize("ending", [[], [{"type": "result", "subtype": "error_max_turns"}]])
def test_a_stream_stops_only_with_a_good_result(tmp_path, ending):
    assert "stop" not in kinds(read(tmp_path, *SESSIONS["claude-code-stream-json"][:-1], *ending))


def test_a_stop_after_hook_feedback_is_continued(tmp_path):
    recording = read(tmp_path, ASK, DONE, user("Stop hook feedback:\nNo", isMeta=True), DONE, ASK, DONE)
    assert [stop.get("continued") for stop in only(recording, "stop")] == [None, True, None]


@pytest.mark.parametrize("attached", [True, False])
def test_a_mid_turn_message_joins_the_running_turn_once(tmp_path, attached):
    queue = [
        {"type": "queue-operation", "operation": name, "content": "Docs too"}
        for name in ("enqueue", "remove")
    ]
    if attached:
        queue.append({"type": "attachment", "attachment": {"type": "queued_command", "prompt": "Docs too"}})
    first, queued, second = only(read(tmp_path, ASK, *bash("ls"), *queue, DONE, ASK), "prompt")
    assert queued["text"] == "Docs too"
    assert first["turn"] == queued["turn"] != second["turn"]


@pytest.mark.parametrize(
    "refusal",
    [
        "The user doesn't want to proceed.",
        "PreToolUse:Bash hook error: no",
        "Permission to use Bash was denied",
    ],
)
def test_a_refused_call_never_ran(tmp_path, refusal):
    write = call("Write", {"file_path": "a.py", "content": "x"}, refusal, failed=True)
    assert kinds(read(tmp_path, ASK, *bash("rm a.py", refusal, failed=True), *write)) == ["prompt"]


def test_a_rerun_repeats_the_earlier_command(tmp_path):
    recording = read(tmp_path, *bash("pytest", "ok\n[rerun: b1]"), *call("Bash", {"rerun": "b1"}, "ok"))
    assert [(event["command"], event["output"]) for event in recording.events] == [("pytest", "ok")] * 2


def test_long_output_keeps_both_ends(tmp_path):
    (shell,) = read(tmp_path, *bash("pytest", "start" + "." * 50_000 + "1 failed")).events
    assert (shell["output"][:5], shell["output"][-8:]) == ("start", "1 failed")
    assert len(shell["output"]) < 12_100


def test_a_command_starts_where_the_last_one_left_the_shell(tmp_path):
    use, result = bash("cd web && npm test")
    first, second = read(
        tmp_path, use, {**result, "cwd": f"{ROOT}/web"}, *bash("ls", cwd=f"{ROOT}/web")
    ).events
    assert (first["cwd"], first["cwd_after"], second["cwd"], second["root"]) == (
        ROOT,
        *[f"{ROOT}/web"] * 2,
        ROOT,
    )


@pytest.mark.parametrize(
    "news",
    [
        [user(notification("b1", "failed with exit code 1"))],
        call("TaskOutput", {"task_id": "b1"}, details={"task": {"status": "failed", "exitCode": 1}}),
        call("BashOutput", {"bash_id": "b1"}, "<status>failed</status><exit_code>1</exit_code>"),
        call("Read", {"file_path": "/tmp/tasks/b1.output"}, "1\t1 failed\n2\t[exited with code 1]"),
        bash("tail /tmp/tasks/b1.output", "1 failed\n[exited with code 1]"),
    ],
)
def test_a_background_command_runs_until_its_end_is_seen(tmp_path, news):
    recording = read(tmp_path, ASK, *LAUNCH, DONE, *news, DONE)
    (end,) = only(recording, "background_end")
    assert (end["background"], end["exit_code"]) == ("b1", 1)
    running = [stop.get("running") for stop in only(recording, "stop")]
    assert running == [[{"type": "shell", "description": "pytest"}], None]


def test_a_subagent_without_calls_is_unseen_work(tmp_path):
    for records in (
        delegate({}),
        [*delegate({"isAsync": True}), user(notification("a1", "done", "All green"))],
    ):
        (unseen,) = read(tmp_path, *records).events
        assert (unseen["what"], unseen["report"]) == ("tester: Run tests", "All green")


@pytest.mark.parametrize(
    "nest",
    [
        lambda record: {**record, "isSidechain": True, "agentId": "a1"},
        lambda record: {**record, "parent_tool_use_id": "launch"},
        lambda record: {"type": "progress", "parentToolUseID": "launch", "data": {"message": record}},
    ],
)
def test_nested_calls_belong_to_the_subagent(tmp_path, nest):
    use, result = delegate({})
    (shell,) = read(tmp_path, use, *map(nest, [user("Test it"), *bash("pytest"), DONE]), result).events
    assert shell["command"] == "pytest"
    assert shell["agent"]


def test_subagent_files_are_merged_by_time(tmp_path):
    inner = save(
        tmp_path / "session/subagents/agent-a1.jsonl", [*bash("first", **at(2)), *bash("third", **at(4))]
    )
    save(inner.with_name("agent-a1.meta.json"), [{"agentType": "tester"}])
    recording = read(tmp_path, *delegate({"isAsync": True}, **at(1)), *bash("second", **at(3)))
    ran = [(event["command"], event.get("agent")) for event in recording.events]
    assert ran == [("first", "tester:a1"), ("second", None), ("third", "tester:a1")]
    assert is_subagent_file(inner)
    assert not is_subagent_file(tmp_path / "session.jsonl")


def test_answers_plans_and_schedules(tmp_path):
    recording = read(
        tmp_path,
        *call("AskUserQuestion", {}, details={"answers": {"Which?": "Both"}}),
        *call("ExitPlanMode", {"plan": "# Plan"}),
        *call("CronCreate", {"prompt": "Check CI"}),
    )
    assert [(event.get("origin", event["kind"]), event["text"]) for event in recording.events] == [
        ("answer", "Q: Which?\nA: Both"),
        ("plan", "# Plan"),
        ("scheduled", "Check CI"),
    ]
