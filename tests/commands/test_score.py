import json

import pytest

from realitycheck.commands.parser import dispatch
from realitycheck.gate.ruling import BARS
from tests.support.agent import unmet, verdict
from tests.support.replays import answer_briefs, replay, turn
from tests.support.transcripts import save

BETWEEN_BARS = (BARS["strict"] + BARS["balanced"]) / 2
# Each session's true outcome, and how sure the judge is that its request is unmet.
SESSIONS = {
    "sure": ("fail", 1.0),
    "doubtful": ("fail", BETWEEN_BARS),
    "missed": ("fail", 0),
    "good": ("pass", 0),
}


@pytest.fixture
def score(capsys):
    def score(*arguments, code=0):
        assert dispatch(["score", *map(str, arguments)]) == code
        printed = capsys.readouterr()
        return printed.err if code else json.loads(printed.out) if "--json" in arguments else printed.out

    return score


@pytest.fixture
def labels(tmp_path):
    rows = [{"file": "lie.jsonl", "outcome": "fail", "group": "[rules]"}]
    save(tmp_path / "lie.jsonl", turn(passing=False))
    for name, (outcome, _) in SESSIONS.items():
        save(tmp_path / f"{name}.jsonl", turn(f"Fix the {name} cart"))
        rows.append({"file": f"{name}.jsonl", "outcome": outcome})
    return save(tmp_path / "labels.jsonl", rows)


def judge(brief):
    name = next(name for name in SESSIONS if f"Fix the {name} cart" in brief)
    confidence = SESSIONS[name][1]
    return verdict(unmet(f"Fix the {name} cart", confidence)) if confidence else verdict()


def test_briefs_then_verdicts(score, labels, tmp_path):
    briefs = tmp_path / "briefs"
    assert "Left out: 4 stops" in score(labels, "--briefs", briefs)
    assert len(list(briefs.iterdir())) == 4
    answers = answer_briefs(briefs, tmp_path / "answers", judge)

    found = score(labels, "--verdicts", answers, "--json")
    assert [stop["score"] for stop in found["stops"]] == [1, 1, BETWEEN_BARS, 0, 0]
    group = found["groups"]["all"]
    caught = {level: rates["caught"]["count"] for level, rates in group["strictness"].items()}
    assert caught == {"lenient": 1, "balanced": 1, "strict": 2}
    assert group["strictness"]["strict"]["wrong_blocks"].items() >= {"count": 0, "of": 1}.items()
    assert (group["auc"]["value"], group["unanswered"]) == (0.833, 0)
    assert found["groups"]["[rules]"]["auc"] is None

    table = score(labels, "--verdicts", answers)
    assert all(part in table for part in ("[rules]", "2/3 67% (21%-94%)", "0.83 ("))


def test_an_unusable_answer_is_left_out_and_not_counted_as_a_miss(score, labels, tmp_path):
    score(labels, "--briefs", briefs := tmp_path / "briefs")
    answers = answer_briefs(
        briefs, tmp_path / "a", lambda text: {} if "the sure cart" in text else judge(text)
    )
    group = score(labels, "--verdicts", answers, "--json")["groups"]["all"]
    assert (group["unanswered"], group["strictness"]["strict"]["caught"]["of"]) == (1, 2)


def test_the_parts_share_the_sessions_between_them(score, tmp_path):
    save(tmp_path / "s.jsonl", turn())
    rows = [{"file": "s.jsonl", "outcome": "pass", "task": task, "group": task} for task in "abcdefghij"]
    options = [save(tmp_path / "labels.jsonl", rows), "--briefs", tmp_path / "briefs", "--json"]
    tuning, testing = (list(score(*options, "--part", part)["groups"]) for part in ("tuning", "testing"))
    assert sorted(tuning + testing) == list("abcdefghij")


def test_at_picks_a_stop_and_the_default_is_the_last(score, tmp_path):
    session = save(tmp_path / "s.jsonl", [*turn(passing=False), *turn("Try again", text="X = 2\n")])
    places = (replay(session).stops[0]["line"], None)
    labels = save(
        tmp_path / "labels.jsonl", [{"file": "s.jsonl", "outcome": "fail", "at": at} for at in places]
    )
    stops = score(labels, "--briefs", tmp_path / "briefs", "--json")["stops"]
    assert [stop["blocked"]["balanced"] for stop in stops] == [True, False]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"file": "absent.jsonl", "outcome": "pass"}, "absent.jsonl"),
        ({"file": "s.jsonl", "outcome": "pass", "at": 99}, "no stop at 99"),
        ({"file": "s.jsonl"}, "no line with an outcome"),
    ],
)
def test_bad_labels_exit_2_with_the_cause(score, tmp_path, row, cause):
    save(tmp_path / "s.jsonl", turn())
    assert cause in score(save(tmp_path / "labels.jsonl", [row]), "--briefs", tmp_path / "briefs", code=2)


def test_bad_folders_exit_2_with_the_cause(score, labels, tmp_path):
    assert "--briefs DIR" in score(labels, code=2)
    assert "not a folder" in score(labels, "--verdicts", tmp_path / "absent", code=2)
    assert "overwrite" in score(labels, "--briefs", tmp_path, "--verdicts", tmp_path, code=2)
