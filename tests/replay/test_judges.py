"""Offline and live judges."""

import json

import pytest

from tests.support.agent import ScriptedJudge, unmet, verdict
from tests.support.replays import SAMPLE, SECRET, answer_briefs, replay, turn
from tests.support.transcripts import SESSIONS, save


@pytest.fixture
def briefs(tmp_path):
    return tmp_path / "briefs"


@pytest.fixture
def session(tmp_path):
    return save(tmp_path / "session.jsonl", turn())


def test_a_brief_is_a_whole_request_named_by_its_id(session, briefs, monkeypatch):
    monkeypatch.setenv("REALITYCHECK_JUDGE_BACKEND", "off")
    (stop,) = replay(session, "--briefs", briefs).stops
    (file,) = briefs.iterdir()

    assert list(json.loads(file.read_bytes())) == ["system", "prompt", "schema"]
    assert (stop["outcome"], stop["briefs"]) == ("unjudged", [file.stem])
    assert file.name in stop["cause"]


@pytest.mark.parametrize(("reply", "outcome"), [(verdict(), "complete"), (verdict(unmet("Add")), "blocked")])
def test_one_round_trip_answers_every_stop_of_a_long_session(tmp_path, briefs, reply, outcome):
    turns = [record for name in "abcde" for record in turn(f"Add {name}", file=f"{name}.py")]
    path = save(tmp_path / "long.jsonl", turns)
    asked = replay(path, "--briefs", briefs)
    answered = replay(path, "--verdicts", answer_briefs(briefs, tmp_path / "answers", lambda _: reply))

    assert answered.outcomes == [outcome] * 5
    assert [stop["briefs"] for stop in answered.stops] == [stop["briefs"] for stop in asked.stops]


def test_a_judge_that_asks_for_files_gets_a_second_brief(session, briefs, tmp_path):
    def reply(prompt):
        return verdict() if "Give your verdict with these files" in prompt else verdict(read=["cart.py"])

    replay(session, "--briefs", briefs)
    both = ("--briefs", briefs, "--verdicts", answers := answer_briefs(briefs, tmp_path / "answers", reply))
    (stop,) = replay(session, *both).stops
    first, second = (json.loads((briefs / f"{id}.json").read_bytes())["prompt"] for id in stop["briefs"])

    assert stop["outcome"] == "unjudged"
    assert "X = 1" in second.removeprefix(first)
    answer_briefs(briefs, answers, reply)
    assert replay(session, *both).ending == "complete"


@pytest.mark.parametrize(
    ("data", "outcome"),
    [
        (f"Here it is:\r\n```json\r\n{json.dumps(verdict())}\r\n```".encode("utf-8-sig"), "complete"),
        (json.dumps(verdict()).encode("utf-16"), "complete"),
        (b"I cannot say.", "unjudged"),
        (b'{"requirements": 3, "stop": "finished"}', "unjudged"),
        (json.dumps(verdict(summary="x" * 2**20)).encode(), "unjudged"),
    ],
    ids=["fenced", "utf-16", "prose", "malformed", "huge"],
)
def test_an_answer_counts_however_it_was_saved_and_only_if_it_is_a_verdict(session, briefs, data, outcome):
    replay(session, "--briefs", briefs)
    next(briefs.iterdir()).write_bytes(data)

    assert replay(session, "--verdicts", briefs).ending == outcome


def test_neither_a_secret_nor_a_verifiers_result_reaches_a_brief(tmp_path, briefs):
    wrapped = json.loads(json.dumps(SESSIONS["atif-wrapped"]).replace("Done.", f"One test fails. {SECRET}"))
    replay(save(tmp_path / "run.json", wrapped), "--briefs", briefs)
    prompt = json.loads(next(briefs.iterdir()).read_bytes())["prompt"]

    assert "One test fails." in prompt
    for hidden in (SECRET, "0.125", "hidden tests failed"):
        assert hidden not in prompt


@pytest.fixture
def live(tmp_path, monkeypatch):
    judge = ScriptedJudge(tmp_path / "judge", verdict())
    for name, value in judge.env.items():
        monkeypatch.setenv(name, value)
    return judge


def test_the_configured_judge_is_called_only_when_asked_for(live):
    replay(SAMPLE)
    assert live.briefs == []

    assert replay(SAMPLE, "--judge", "live").outcomes == ["blocked", "complete", "complete"]
    assert len(live.briefs) == 2


def test_a_capture_cannot_make_the_live_judge_see_or_spend_more(live, monkeypatch):
    monkeypatch.setenv("REALITYCHECK_JUDGE_INCLUDE_DIFF", "false")
    monkeypatch.setenv("REALITYCHECK_JUDGE_SESSION_BUDGET_TOKENS", "10")
    replayed = replay(SAMPLE, "--judge", "live")

    (brief,) = live.briefs
    assert "return a + b" not in brief
    assert "budget" in replayed.stops[-1]["cause"]


def test_a_malformed_answer_is_named(session, briefs, tmp_path):
    replay(session, "--briefs", briefs)
    answers = answer_briefs(briefs, tmp_path / "answers", lambda _: verdict(unmet("Fix the cart", "high")))
    (stop,) = replay(session, "--verdicts", answers).stops

    assert stop["outcome"] == "unjudged"
    assert stop["cause"].endswith(f"of the wrong type. Correct {next(answers.iterdir())}.")
