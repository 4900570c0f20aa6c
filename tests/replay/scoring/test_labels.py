import pytest

from realitycheck.errors import BadInput
from realitycheck.replay.scoring import labels
from realitycheck.replay.scoring.labels import Label, read_labels

FULL = '{"file": "a.jsonl", "outcome": " Fail", "group": "g", "task": "t", "at": 4}'
LEAST = '{"file": "b.jsonl", "outcome": "pass"}'


def part(task, path="a"):
    return Label(path, False, "all", task, None).part


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_labels_are_read_however_they_were_saved(tmp_path, encoding, end):
    lines = [FULL, "", '{"file": "unlabelled.jsonl", "outcome": null}', LEAST]
    (file := tmp_path / "labels.jsonl").write_bytes(end.join(lines).encode(encoding))
    assert read_labels(str(file)) == [
        Label(str(tmp_path / "a.jsonl"), True, "g", "t", 4),
        Label(str(tmp_path / "b.jsonl"), False, "all", "b.jsonl", None),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[", "one whole object a line"),
        ("[]", "an object"),
        ('{"outcome": "pass"}', '"file"'),
        ('{"file": "a", "outcome": "maybe"}', '"pass" or "fail"'),
        ('{"file": "a", "outcome": "pass", "at": "x"}', "whole number"),
        ('{"file": "a", "outcome": "pass", "at": true}', "whole number"),
        ('{"file": "a", "outcome": "pass", "at": 6.5}', "whole number"),
    ],
)
def test_a_bad_label_is_named_by_its_line(tmp_path, line, cause):
    (file := tmp_path / "labels.jsonl").write_text(f"{LEAST}\n\n{line}\n")
    with pytest.raises(BadInput, match=f"labels.jsonl:3: .*{cause}"):
        read_labels(str(file))


@pytest.mark.parametrize("at", ["6.0", '"6"'])
def test_a_whole_number_may_be_written_otherwise(tmp_path, at):
    (file := tmp_path / "labels.jsonl").write_text(FULL.replace("4", at))
    assert read_labels(str(file))[0].at == 6


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(labels, "MAX_BYTES", 10)
    (file := tmp_path / "labels.jsonl").write_text(LEAST)
    with pytest.raises(BadInput, match="over the limit"):
        read_labels(str(file))


def test_a_third_of_the_tasks_are_for_tuning_and_their_runs_stay_together():
    tasks = [f"task-{number}" for number in range(3_000)]
    assert [part(task) for task in tasks].count("tuning") == pytest.approx(1_000, abs=80)
    assert all(part(task) == part(task, "another run") for task in tasks)


def test_the_split_never_moves():
    assert [task for task in "abcdefghij" if part(task) == "tuning"] == list("agh")
