"""Ledgers as each release wrote them. Add a sample with each migration; never edit one."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

from realitycheck.ledger import repair
from realitycheck.ledger.events import Event
from realitycheck.ledger.migrations import VERSION
from tests.support import faults
from tests.support.agent import Agent
from tests.support.repo import BROKEN_ADD, FIXED_ADD

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def old(repo):
    """The sample's session, moved to a work tree in the state that it left."""
    repo.write("app.py", FIXED_ADD)
    repo.write("notes.md", "mine\n")
    agent = Agent(repo.path, "sample")
    faults.ledger_file(agent).parent.mkdir()
    dump = (SAMPLES / "format-1.sql").read_text("utf-8")
    dump = re.sub(r'(?<="heads":{"":")\w+', repo.git("rev-parse", "HEAD").strip(), dump)
    with closing(sqlite3.connect(faults.ledger_file(agent))) as connection:
        connection.executescript(dump.replace("/home/dev/project", repo.path.resolve().as_posix()))
    return agent


def test_the_present_format_has_a_sample():
    assert f"PRAGMA user_version = {VERSION};" in (SAMPLES / f"format-{VERSION}.sql").read_text("utf-8")


def test_format_1_holds_only_kinds_that_are_still_known(old):
    known = {get_args(get_type_hints(shape)["kind"])[0] for shape in get_args(Event)}
    kinds = {event["kind"] for event in faults.recorded(old)}
    assert len(kinds) == 15 and kinds <= known
    assert repair.damage(str(faults.ledger_file(old).parent)) == ""


def test_format_1_reads_as_it_did(old):
    assert faults.edits(old) == {"app.py": (BROKEN_ADD, FIXED_ADD)}
    assert [d["text"] for d in old.json("status")["directives"] if d["open"]] == ["Add a subtract function."]
    assert [check["outcome"] for check in old.json("evidence")["checks"]] == ["fail", "pass"]
    assert [(a["claim"], a["status"]) for a in old.json("assume", "list")] == [
        ("add takes integers", "confirmed")
    ]
    plan = old.json("plan", "show")
    assert plan["approved"] and [(task["id"], task["state"]) for task in plan["tasks"]] == [
        ("sub", "running")
    ]


def test_a_session_of_format_1_goes_on_and_exports(old, tmp_path):
    faults.assert_gate_works(old)
    assert sorted(old.rules) == ["failing_check", "open_task"]
    assert old.cli("export", "--out", tmp_path / "capture.jsonl").returncode == 0
    assert "failing_check" in old.cli("replay", tmp_path / "capture.jsonl", "--json").stdout
