"""Captures that are old, newer, damaged or hostile."""

import codecs
import gzip
import json
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.agent import unmet, verdict
from tests.support.replays import SAMPLE, answer_briefs, records_of, replay
from tests.support.transcripts import save

RECORDED = ["blocked", "blocked", "complete"]


def first(records, kind):
    return next(record for record in records if record.get("kind") == kind)


def test_format_1_still_opens(tmp_path):
    """The sample is never rewritten. Its replies belong to an old brief, so they are given afresh."""
    replay(SAMPLE, "--briefs", briefs := tmp_path / "briefs")
    undocumented = verdict(unmet("say in the README what it does"))
    answers = answer_briefs(
        briefs, tmp_path / "answers", lambda prompt: verdict() if "the sum of two" in prompt else undocumented
    )

    replayed = replay(SAMPLE, "--verdicts", answers, "--check")

    assert (replayed.code, replayed.stderr, replayed.outcomes) == (0, "", RECORDED)
    assert [stop["recorded"] for stop in replayed.stops] == RECORDED
    assert [f["rule"] for stop in replayed.stops for f in stop["findings"]] == [
        "failing_check",
        "unmet_requirement",
    ]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n\r\n").encode(),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_it_opens_however_it_was_saved(tmp_path, saved):
    (path := tmp_path / "capture").write_bytes(saved(SAMPLE.read_text(encoding="utf-8")))
    replayed = replay(path)

    assert ([stop["recorded"] for stop in replayed.stops], replayed.stderr) == (RECORDED, "")


def test_a_newer_version_is_refused_untouched(tmp_path):
    path = save(tmp_path / "new.jsonl", [{"format": "realitycheck-capture", "version": 2}, {"kind": "stop"}])
    before = path.read_bytes()
    replayed = replay(path)

    assert (replayed.code, path.read_bytes()) == (2, before)
    assert f"{path}:1" in replayed.stderr
    assert "Upgrade realitycheck" in replayed.stderr


@pytest.mark.parametrize(
    ("kind", "fields", "fault"),
    [
        ("shell", {"exit_code": True}, "shell.exit_code must be a whole number or null"),
        ("prompt", {"origin": "sky"}, "prompt.origin must be one of"),
        ("edit", {"changes": {"a.py": {"old": None}}}, "edit.changes['a.py'].new is missing"),
        ("stop", {"at": float("nan")}, "stop.at must be a number"),
        ("content", {"text": 1}, "content.text must be text"),
        ("decision", {"findings": [[]]}, "decision.findings[0] must be an object"),
        (
            "decision",
            {"judgement": {"evidence": "", "exchanges": [], "files_read": {}, "verdict": {}}},
            "decision.judgement.verdict is not a verdict",
        ),
    ],
)
def test_a_record_of_the_wrong_shape_is_named_with_its_line(tmp_path, kind, fields, fault):
    records = records_of(SAMPLE)
    (record := first(records, kind)).update(fields)
    replayed = replay(path := save(tmp_path / "bad.jsonl", records))

    assert replayed.code == 2
    assert f"{path}:{records.index(record) + 1}: {fault}" in replayed.stderr


def test_two_captures_in_one_file_are_refused(tmp_path):
    replayed = replay(save(tmp_path / "two.jsonl", records_of(SAMPLE) * 2))

    assert (replayed.code, "a second capture" in replayed.stderr) == (2, True)


def test_unknown_kinds_and_fields_and_a_torn_line_are_passed_over(tmp_path):
    records = records_of(SAMPLE)
    first(records, "stop")["weather"] = "fine"
    path = save(tmp_path / "later.jsonl", [*records, {"kind": "hologram"}])
    path.write_text(path.read_text() + '{"kind": "sto')
    replayed = replay(path)

    assert replayed.outcomes == replay(SAMPLE).outcomes
    assert "unknown kind (hologram)" in replayed.stderr
    assert "cut short" in replayed.stderr


def test_a_capture_that_lost_its_end_is_incomplete(tmp_path):
    records = records_of(SAMPLE)
    records[0]["events"] += 4
    replay(path := save(tmp_path / "cut.jsonl", records), "--briefs", briefs := tmp_path / "briefs")
    replayed = replay(path, "--verdicts", answer_briefs(briefs, tmp_path / "answers", lambda _: verdict()))

    assert (replayed.outcomes[-1], replayed.ending, replayed.code) == ("complete", "incomplete", 1)
    assert "lacks 4 events" in replayed.stderr
    assert replay(path, "--judge=off").ending == "incomplete"


def test_missing_content_leaves_a_stop_unjudged(tmp_path):
    records = [record for record in records_of(SAMPLE) if record.get("kind") != "content"]
    replayed = replay(save(tmp_path / "bare.jsonl", records))

    assert replayed.ending == "unjudged"
    assert "missing from the record" in replayed.stops[-1]["cause"]


@pytest.mark.parametrize("judge", ["recorded", "live"])
def test_no_program_is_taken_from_a_capture(tmp_path, monkeypatch, judge):
    monkeypatch.setenv("REALITYCHECK_JUDGE_BACKEND", "off")
    records, marker = records_of(SAMPLE), tmp_path / "ran"
    command = [sys.executable, "-c", f"open({str(marker)!r}, 'w')"]
    first(records, "prompt")["config"]["judge"].update(backend="command", command=command)

    assert len(replay(save(tmp_path / "hostile.jsonl", records), "--judge", judge).stops) == 3
    assert not marker.exists()


def places(value):
    for key, item in enumerate(value) if isinstance(value, list) else value.items():
        yield value, key
        if isinstance(item, list | dict):
            yield from places(item)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.data(), st.sampled_from([None, True, -1, 1e300, 10**400, "", "\ud800<\x00", [], [1], {}, {"a": {}}])
)
def test_no_damage_to_one_field_makes_replay_itself_fail(tmp_path, data, value):
    records = records_of(SAMPLE)
    spots = list(places(records))
    container, key = spots[data.draw(st.integers(0, len(spots) - 1))]
    container[key] = value
    reports = [f"--{kind}={tmp_path / kind}" for kind in ("html", "junit", "markdown")]
    replayed = replay(save(tmp_path / "damaged.jsonl", records), *reports)

    assert "itself failed" not in replayed.stderr
    assert json.loads(replayed.stdout)
