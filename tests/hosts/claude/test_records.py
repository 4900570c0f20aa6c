import pytest

from realitycheck.hosts.claude.records import transcript_prompts
from tests.support.transcripts import assistant, bash, notification, save, user

COMMAND = (
    "<command-message>ship</command-message>\n"
    "<command-name>/ship</command-name>\n<command-args>now</command-args>"
)
REJECTION = "The user doesn't want to proceed. To tell you how to proceed, the user said:\nKeep the old API"


def words(tmp_path, *records):
    prompts, _ = transcript_prompts(str(save(tmp_path / "t.jsonl", records)))
    return [(prompt["origin"], prompt["text"]) for prompt in prompts]


def queued(text, mode="prompt"):
    return {
        "type": "attachment",
        "attachment": {"type": "queued_command", "prompt": text, "commandMode": mode},
    }


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([queued("Also the docs")], [("typed", "Also the docs")]),
        (
            [user(COMMAND), user("Push it", isMeta=True)],
            [("typed", "/ship now"), ("command_body", "Push it")],
        ),
        (
            [user("<command-name>/goal</command-name><command-args>green</command-args>")],
            [("typed", "/goal green")],
        ),
        (bash("ls", REJECTION, failed=True), [("plan_feedback", "Keep the old API")]),
        (
            [
                user(
                    "Implement the following plan:\n\n# Cart\n\n"
                    "If you need specific details from before exiting plan mode, …"
                )
            ],
            [("plan", "# Cart")],
        ),
        (
            [user([{"text": "<ide_opened_file>a.py</ide_opened_file>"}, {"text": "Fix it"}])],
            [("typed", "Fix it")],
        ),
        ([user("Why <system-reminder> here?")], [("typed", "Why <system-reminder> here?")]),
    ],
)
def test_the_users_words_are_found(tmp_path, records, expected):
    assert words(tmp_path, *records) == expected


@pytest.mark.parametrize(
    "record",
    [
        user("A skill's body", isMeta=True, sourceToolUseID="c1"),
        user("Injected", isMeta=True),
        user("Stop hook feedback:\nRun the tests"),
        user("A summary", isCompactSummary=True),
        user("Check the deploy", turnOrigin="scheduled"),
        user("A subagent's task", isSidechain=True),
        user("[Request interrupted by user]"),
        user("<command-name>/model</command-name><command-args>opus</command-args>"),
        user("<local-command-stdout>Bye</local-command-stdout>"),
        user(notification("b1", "done")),
        queued(notification("b1", "done"), "task-notification"),
        bash("cat log", REJECTION)[1],
        assistant('"user"'),
        {"type": "user", "message": 3},
    ],
)
def test_other_records_are_not_the_users_words(tmp_path, record):
    assert words(tmp_path, record) == []


def test_reading_resumes_after_the_last_whole_line(tmp_path):
    path = save(tmp_path / "t.jsonl", [user("One", uuid="u1", timestamp="1970-01-01T00:01:00Z"), user("Two")])
    whole = path.read_bytes()
    path.write_bytes(whole[:-9])
    (first,), offset = transcript_prompts(str(path))
    assert (first["call_id"], first["at"]) == ("u1", 60)

    path.write_bytes(whole)
    (second,), offset = transcript_prompts(str(path), offset)
    assert (second["text"], offset) == ("Two", len(whole))


def test_a_missing_file_has_no_prompts(tmp_path):
    assert transcript_prompts(str(tmp_path / "gone.jsonl"), 7) == ([], 7)
