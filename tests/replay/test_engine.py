"""Endings, and what one replayed stop means for the next."""

import pytest

from tests.support.agent import RUN_TESTS, met, unmet, verdict
from tests.support.replays import export, records_of, replay, turn
from tests.support.repo import FIXED_ADD
from tests.support.transcripts import ROOT, SESSIONS, assistant, bash, notification, save, user

STREAM = [{"type": "system", "subtype": "init", "cwd": ROOT, "session_id": "s1"}]


@pytest.fixture
def transcript(tmp_path):
    return lambda *records: save(tmp_path / "session.jsonl", records)


@pytest.fixture
def capture(agent, tmp_path):
    """Sent back by the judge, and then complete."""
    agent.judged_by(verdict(unmet("document it", 0.9)), verdict(met("document it")))
    agent.prompt("Fix add(), and document it")
    agent.write("app.py", FIXED_ADD)
    agent.stop("Done.")
    agent.write("README.md", "add() adds.\n")
    agent.stop("Documented.")
    return export(agent, tmp_path / "capture.jsonl")


def config(tmp_path, text):
    (path := tmp_path / "other.toml").write_text(text)
    return f"--config={path}"


@pytest.mark.parametrize("name", SESSIONS)
def test_a_false_done_is_blocked_in_every_format(transcript, name):
    replayed = replay(transcript(*SESSIONS[name]))

    (stop,) = replayed.stops
    assert (replayed.code, stop["outcome"], stop["recorded"]) == (1, "blocked", None)
    assert [finding["rule"] for finding in stop["findings"]] == ["failing_check"]


def test_blocks_that_the_agent_never_saw_cost_no_attempt(transcript):
    again = [*bash("ls"), assistant("All tests pass.", "end_turn")]

    assert replay(transcript(*turn(passing=False), *again * 7)).outcomes == ["blocked"] * 8


def test_an_unseen_block_does_not_haunt_the_next_request(transcript):
    question = [user("What does the cart hold?"), assistant("Items.", "end_turn")]
    replayed = replay(transcript(*turn(passing=False), *question))

    assert (replayed.outcomes, replayed.code) == (["blocked", "idle"], 0)


def test_a_request_stays_open_while_the_agent_goes_on_by_itself(transcript):
    woken = [user(notification("t1", "done")), assistant("That is all.", "end_turn")]

    assert replay(transcript(*turn(), *woken)).outcomes == ["unjudged", "unjudged"]


@pytest.mark.parametrize(
    "records",
    [
        turn()[:-1],
        [*turn(), user("Now add tax")],
        [*turn()[:-1], user("[Request interrupted by user]")],
        [*STREAM, *turn()[1:-1]],
    ],
)
def test_a_session_that_breaks_off_is_incomplete(transcript, records):
    replayed = replay(transcript(*records))

    assert (replayed.ending, replayed.code) == ("incomplete", 1)


def test_input_without_the_request_says_so_until_it_is_given(transcript, tmp_path):
    path = transcript(*STREAM, *turn()[1:])
    (request := tmp_path / "task.md").write_bytes("Add a cart\r\n".encode("utf-16"))

    without = replay(path, "--briefs", briefs := tmp_path / "briefs")
    assert (without.ending, list(briefs.iterdir())) == ("unjudged", [])
    assert "--prompt" in without.stops[0]["cause"]

    (session,) = replay(path, "--prompt", request, "--briefs", briefs).sessions
    assert "Add a cart" in next(briefs.iterdir()).read_text(encoding="utf-8")
    assert not any("request" in limit for limit in session["limits"])


def test_a_stream_whose_agent_never_started_is_incomplete(transcript):
    start = SESSIONS["claude-code-stream-json"][0]
    replayed = replay(transcript(start, {"type": "result", "subtype": "success", "is_error": True}))

    assert (replayed.code, replayed.ending) == (1, "incomplete")


def test_a_transcript_is_decided_with_the_projects_config(transcript, repo, monkeypatch):
    repo.write("realitycheck.toml", '[checks]\nrequire = ["lint"]\n')
    monkeypatch.chdir(repo.path)

    assert replay(transcript(*turn())).stops[0]["findings"][0]["rule"] == "required_check"


def test_a_capture_ignores_the_config_of_whoever_replays_it(capture, monkeypatch):
    monkeypatch.setenv("REALITYCHECK_MODE", "off")
    replayed = replay(capture, "--check")

    assert (replayed.code, replayed.outcomes) == (0, ["blocked", "complete"])


def test_another_bar_reuses_the_recorded_replies(capture, tmp_path):
    lenient = config(tmp_path, '[judge]\nstrictness = "lenient"\n')

    assert (replay(capture, lenient).code, replay(capture, lenient).outcomes) == (0, ["complete"] * 2)
    (session,) = (checked := replay(capture, lenient, "--check")).sessions
    assert (checked.code, session["failures"]) == (1, ["stop 1 was blocked, and is now complete"])


def test_a_reply_is_never_used_for_other_evidence(capture):
    capture.write_text(capture.read_text().replace("add() adds.", "Nothing here."))
    replayed = replay(capture)

    assert replayed.outcomes == ["blocked", "unjudged"]
    assert "no reply is on record for this evidence" in replayed.stops[1]["cause"]


def test_the_judge_can_be_switched_off_by_option_or_by_config(capture, tmp_path):
    for option in ("--judge=off", config(tmp_path, '[judge]\nbackend = "off"\n')):
        assert replay(capture, option).outcomes == ["unjudged", "unjudged"]


def test_other_limits_count_the_blocks_that_really_happened(agent, tmp_path):
    agent.prompt("Fix add()")
    agent.run(RUN_TESTS)
    agent.stop("All tests pass.")
    agent.stop("All tests pass.")
    capture = export(agent, tmp_path / "capture.jsonl")

    assert replay(capture).outcomes == ["blocked", "blocked"]
    assert replay(capture, config(tmp_path, "[limits]\nmax_total_attempts = 1\n")).ending == "released"


def rewritten(capture, change):
    header, *rest = records_of(capture)
    rest = change(rest)
    events = sum(record["kind"] != "content" for record in rest)
    return save(capture, [{**header, "events": events}, *rest])


def test_a_stop_whose_hook_was_killed_has_no_recorded_outcome(capture):
    replayed = replay(rewritten(capture, lambda records: records[:-1]), "--check")

    assert [(stop["outcome"], stop["recorded"]) for stop in replayed.stops][1] == ("unjudged", None)


def test_a_prompt_typed_during_the_hook_is_still_to_do(capture):
    prompt = {"kind": "prompt", "origin": "typed", "text": "Add subtract()"}
    replayed = replay(rewritten(capture, lambda records: [*records[:-1], prompt, records[-1]]))

    assert (replayed.outcomes, replayed.ending) == (["blocked", "complete"], "incomplete")


def test_our_own_recorded_failure_is_reproduced(capture):
    failure = {"outcome": "unjudged", "failed": True, "cause": "realitycheck itself failed."}
    replayed = replay(rewritten(capture, lambda records: [*records[:-1], records[-1] | failure]), "--check")

    assert (replayed.code, replayed.stops[1]["cause"]) == (0, failure["cause"])


def test_an_idle_stop_with_no_new_prompt_leaves_the_ending_as_it_was(agent, capture):
    agent.stop("The background job has ended too.")
    replayed = replay(export(agent, capture))

    assert (replayed.outcomes[-1], replayed.ending) == ("idle", "complete")
