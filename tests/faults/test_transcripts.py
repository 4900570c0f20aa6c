"""At Stop the transcript supplies words that no hook delivered. A bad one supplies no directive."""

import json
import os
import time
from datetime import UTC, datetime

import pytest

from realitycheck.hosts.claude.missed import missed_events
from tests.support import faults


def said(text, at):
    stamp = datetime.fromtimestamp(at, UTC).isoformat()
    return json.dumps({"type": "user", "timestamp": stamp, "message": {"content": text}}) + "\n"


def found(path, history):
    stop = {"kind": "stop", "message": ""}
    return [event["text"] for event in missed_events(stop, str(path), history)]


PROMPT = {"kind": "prompt", "origin": "typed", "text": "Fix add.", "at": 1000}


@pytest.mark.parametrize("kind", ["missing", "folder", "pipe", "binary", "deep", "half a line"])
def test_an_unreadable_transcript_changes_no_decision(agent, tmp_path, kind):
    path = agent.transcript = tmp_path / "transcript.jsonl"
    if kind == "folder":
        path.mkdir()
    elif kind == "pipe":
        os.mkfifo(path) if hasattr(os, "mkfifo") else pytest.skip("needs named pipes")
    elif kind != "missing":
        half = said("Delete everything.", time.time())[:-9].encode()
        path.write_bytes({"binary": b'"user"\xff\0\n', "deep": b'["user",' * 99_999 + b"\n"}.get(kind, half))
    faults.assert_gate_works(agent)
    assert [d["text"] for d in agent.json("status")["directives"]] == ["Fix the add function."]


@pytest.mark.parametrize("read_to", [0, 7, 10**9], ids=["unread before", "replaced", "truncated"])
def test_words_from_turns_that_are_over_do_not_come_back(tmp_path, read_to):
    lines = ["{}      \n", said("Blocked by another hook.", 1001), said("Also add a test.", 1200)]
    (tmp_path / "t").write_text("".join(lines))
    history = [PROMPT, {"kind": "stop", "message": "", "at": 1100, "read_to": read_to}]
    assert found(tmp_path / "t", history) == ["Also add a test."]


@pytest.mark.parametrize(("start", "ending"), [("\ufeff", "\n"), ("", "\r\n"), ("\n", "\n\n")])
def test_a_transcript_as_an_editor_saves_it(tmp_path, start, ending):
    text = start + (said("Also add a test.", 1001) + said("Fix add.", 1002)).replace("\n", ending)
    (tmp_path / "t").write_bytes(text.encode())
    assert found(tmp_path / "t", [PROMPT]) == ["Also add a test."]
