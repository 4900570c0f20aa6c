import copy
import gzip
import json
import random

import pytest

from realitycheck.errors import BadInput
from realitycheck.replay.readers import documents, read_recording, source
from tests.support.transcripts import ROOT, SESSIONS, kinds, only, read, save

CLAUDE = SESSIONS["claude-code-session"]
SAVED_AS = {
    "gzip": gzip.compress,
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "utf-16": lambda data: data.decode().encode("utf-16"),
    "blank lines": lambda data: b"\n" + data.replace(b"\n", b"\n \n"),
    "no last newline": bytes.rstrip,
}


@pytest.mark.parametrize("name", SESSIONS)
def test_every_format_tells_the_same_story(tmp_path, name):
    recording = read(tmp_path, *SESSIONS[name])
    assert (recording.format, recording.session_id, recording.warnings) == (name, "s1", [])
    prompt, edit, shell, stop = recording.events
    assert (prompt["text"], stop["message"]) == ("Fix the cart", "Done.")
    assert (edit["paths"], edit["root"], shell["cwd"]) == ([f"{ROOT}/cart.py"], ROOT, ROOT)
    assert (shell["command"], shell["exit_code"], shell["output"].strip()) == ("pytest", 1, "1 failed")
    old, new = (recording.contents[edit["changes"]["cart.py"][side]] for side in ("old", "new"))
    assert old.replace("return 0", "return 1") == new != old


def test_a_verifiers_result_stays_out(tmp_path):
    assert read(tmp_path, *SESSIONS["atif-wrapped"]).events == read(tmp_path, *SESSIONS["atif"]).events


@pytest.mark.parametrize("way", SAVED_AS)
@pytest.mark.parametrize("indented", [False, True])
def test_a_file_is_read_however_it_was_saved(tmp_path, way, indented):
    path = save(tmp_path / "s", CLAUDE)
    data = json.dumps(SESSIONS["atif"][0], indent=2).encode() if indented else path.read_bytes()
    path.write_bytes(SAVED_AS[way](data))
    recording = read_recording(path)
    assert (kinds(recording), recording.warnings) == (["prompt", "edit", "shell", "stop"], [])


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("large_from", [0, documents.LARGE_BYTES])
def test_a_stream_saved_as_one_array_is_read_alike(tmp_path, monkeypatch, indent, large_from):
    records = SESSIONS["claude-code-stream-json"]
    expected = read(tmp_path, *records).events
    monkeypatch.setattr(documents, "LARGE_BYTES", large_from)
    (tmp_path / "s").write_text(json.dumps(records, indent=indent))
    assert read_recording(tmp_path / "s").events == expected


def test_a_document_may_start_on_its_first_line(tmp_path):
    (tmp_path / "s").write_text(json.dumps(SESSIONS["atif"][0], separators=(",\n", ":")))
    assert read_recording(tmp_path / "s").events == read(tmp_path, *SESSIONS["atif"]).events


def test_a_second_trajectory_is_not_passed_over(tmp_path):
    with pytest.raises(BadInput, match=":2: a second trajectory"):
        read(tmp_path, *SESSIONS["atif"] * 2)


def test_flawed_lines_are_warnings(tmp_path):
    path = save(tmp_path / "s", [*CLAUDE, {"type": "novel"}, {"type": "novel"}])
    path.write_bytes(b"npm notice\n" + path.read_bytes() + b'{"type": "us')
    recording = read_recording(path)
    assert only(recording, "stop")[0]["line"] == 9
    assert recording.warnings == [
        f"{path}:1: not a JSON object; skipped",
        f"{path}:12: the last line is cut short; skipped",
        f"{path}:10: skipped 2 records of unknown type (novel)",
    ]


def test_a_cut_gzip_file_gives_what_it_holds(tmp_path):
    path = save(tmp_path / "s", CLAUDE)
    path.write_bytes(gzip.compress(path.read_bytes())[:-12])
    recording = read_recording(path)
    assert "edit" in kinds(recording)
    assert "gzip data is cut short" in recording.warnings[0]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "s:1: the file is empty"),
        (b"\nhello\n", "s:2: not a whole JSON object"),
        (b'{"name": "left-pad"}', "s:1: not a session in a known format"),
        (b'{\n "steps": [\n  oops', "s:3: invalid JSON"),
        (b"\x1f\x8bnot really gzip", "cannot be read"),
        (b"[" * 100_000, "s:1: the JSON is nested too deeply"),
        (b"x\n" * 1000, "s:1: this line and 200 more"),
        (gzip.compress(b" " * 40_000_000), "500 times its gzipped size"),
    ],
    ids=range(8),
)
def test_unreadable_input_is_refused_with_its_place(tmp_path, data, message):
    (tmp_path / "s").write_bytes(data)
    with pytest.raises(BadInput, match=message):
        read_recording(tmp_path / "s")


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    for path in (tmp_path / "gone", tmp_path):
        with pytest.raises(BadInput, match=path.name):
            read_recording(path)


def test_a_line_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MAX_RECORD_BYTES", 1000)
    with pytest.raises(BadInput, match=":2: past the limit"):
        read(tmp_path, CLAUDE[0], {"type": "x" * 1000})


@pytest.mark.parametrize("name", SESSIONS)
def test_large_records_are_read_like_small_ones(tmp_path, monkeypatch, name):
    records = json.loads(json.dumps(SESSIONS[name]).replace("Done.", "Fertig ✓" * 9000))
    expected = read(tmp_path, *records).events
    monkeypatch.setattr(documents, "LARGE_BYTES", 0)
    path = tmp_path / "s"
    path.write_bytes("\n".join(json.dumps(record, ensure_ascii=False) for record in records).encode())
    assert read_recording(path).events == expected


def test_a_flaw_in_a_large_document_has_its_line(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "LARGE_BYTES", 0)
    (tmp_path / "s").write_bytes(b'{\n"steps": [{},\n{"a":\n oops}]}')
    with pytest.raises(BadInput, match="s:4: invalid JSON"):
        read_recording(tmp_path / "s")


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@pytest.mark.parametrize("name", SESSIONS)
def test_mutated_records_never_crash(tmp_path, name):
    chance = random.Random(name)
    odd = [None, True, -1, 10**30, 1.5, "", "\ud800", "/", "{", [], {}, [[]], [None], {"type": []}]
    odd += [parent[key] for parent, key in places(list(SESSIONS.values()))]
    for _ in range(150):
        records = copy.deepcopy(SESSIONS[name])
        for parent, key in chance.sample(list(places(records)), 4):
            parent[key] = copy.deepcopy(chance.choice(odd[:14] if chance.random() < 0.6 else odd))
        try:
            recording = read(tmp_path, *records)
        except BadInput:
            continue
        assert json.dumps([recording.events, dict(recording.contents)], ensure_ascii=False).encode()
