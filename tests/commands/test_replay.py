"""The replay command: its inputs, options and exit status."""

import os
import re
import subprocess
import sys

import pytest

from tests.support import needs
from tests.support.agent import PROGRAM
from tests.support.replays import SAMPLE, replay, replay_as_text, turn
from tests.support.transcripts import save


@pytest.fixture
def folder(tmp_path):
    for number in range(5):
        save(tmp_path / "runs" / f"run{number}" / "session.jsonl", turn(passing=number != 3))
    return tmp_path / "runs"


def sources(replayed):
    return [session["source"] for session in replayed.sessions]


@pytest.mark.parametrize(
    ("options", "code"),
    [([], 1), (["--fail-on=none"], 0), (["--fail-on=released"], 0), (["--fail-on=Idle, UNJUDGED"], 1)],
)
def test_fail_on_chooses_the_endings_that_fail(folder, options, code):
    assert replay(folder, *options).code == code


def test_one_bad_file_does_not_stop_the_others(folder):
    (folder / "broken.jsonl").write_text("\nnot json\n")
    replayed = replay(folder, folder / "absent.jsonl")

    assert (replayed.code, len(replayed.sessions)) == (2, 5)
    assert "broken.jsonl:2" in replayed.stderr
    assert "absent.jsonl" in replayed.stderr


@pytest.mark.parametrize("text", ['{"reward": 1}', "1.0", "[]", '["a"]\n', '[\n {"passed": true}\n]'])
def test_other_json_in_a_folder_is_skipped_but_is_an_error_by_name(folder, text):
    (other := save(folder / "results" / "result.json", [])).write_text(text)
    replayed = replay(folder, "--fail-on=none")

    assert (replayed.code, len(replayed.sessions)) == (0, 5)
    assert "result.json: not a session" in replayed.stderr
    assert replay(other).code == replay(other.parent).code == 2


def test_a_check_with_nothing_to_compare_says_so(folder):
    assert "--check compared nothing" in replay(folder, "--check").stderr
    assert replay(SAMPLE, "--check").stderr == ""


def test_the_headline_does_not_pass_what_was_not_judged(folder):
    assert "No session failed the gate, but 1 was not judged." in replay_as_text(folder / "run0").stdout
    assert "No session was replayed." in replay_as_text(folder, "--shard=9/9").stdout


def test_an_empty_folder_does_not_pass(tmp_path):
    assert replay(tmp_path).code == 2


def test_subagent_files_and_repeats_are_not_sessions_of_their_own(folder):
    save(folder / "run0" / "session" / "subagents" / "agent-1.jsonl", [])

    assert len(replay(folder, folder / "run1" / "session.jsonl").sessions) == 5


def test_shards_share_out_every_file_once(folder):
    shards = [sources(replay(folder, "--shard", f"{number}/3")) for number in (1, 2, 3)]

    assert list(map(len, shards)) == [2, 2, 1]
    assert sorted(source for shard in shards for source in shard) == sources(replay(folder))
    assert replay(folder, "--shard", "9/9").code == 0


def test_jobs_change_nothing_in_the_result(folder):
    done = subprocess.run(
        [*PROGRAM, "replay", folder, "--json", "--jobs", "2"], capture_output=True, text=True
    )

    assert (done.returncode, done.stdout, done.stderr) == replay(folder)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--shard=0/2"], "from 1 to N"),
        (["--shard=3/2"], "from 1 to N"),
        (["--jobs=0"], "whole number"),
        (["--fail-on=sad"], "handed_back"),
        (["--prompt=absent.md"], "cannot be read"),
        (["--config=absent.toml"], "cannot be read"),
        (["--verdicts=absent"], "not a folder"),
        (["--verdicts=.", "--briefs=."], "overwrite the answers"),
        (["--verdicts=.", "--judge=live"], "both answer"),
        (["--html=."], "is a folder"),
        (["--html=out", "--junit=./out"], "overwrite the other report"),
        (["--briefs=run0/session.jsonl"], "cannot be made"),
        (["--junit=run0/session.jsonl"], "overwrite the input"),
    ],
)
def test_bad_usage_names_its_cause(folder, monkeypatch, options, words):
    monkeypatch.chdir(folder)
    replayed = replay(folder, *options)

    assert (replayed.code, replayed.stdout) == (2, "")
    assert words in replayed.stderr


def test_with_no_path_it_audits_this_projects_history(repo, home, monkeypatch):
    (repo.path / "api").mkdir()
    monkeypatch.chdir(repo.path / "api")
    assert "no Claude Code history" in replay().stderr

    name = re.sub("[^A-Za-z0-9]", "-", str(repo.path))
    for ending in ("", "-api", "-neighbour", "2"):
        save(home / ".claude" / "projects" / f"{name}{ending}" / "s.jsonl", turn(f"Work in project{ending}"))

    assert [session["request"] for session in replay().sessions] == ["Work in project", "Work in project-api"]


def test_the_terminal_summary_gives_endings_and_findings(folder):
    printed = replay_as_text(folder).stdout

    assert re.search(r"^blocked +\S+run3.session\.jsonl", printed, re.M)
    assert "failing_check: " in printed
    assert printed.count("only the rules applied") == 1
    assert "1 of 5 sessions failed the gate. Endings: 1 blocked, 4 unjudged." in printed


def test_a_terminal_gets_a_progress_bar(folder):
    if sys.platform == "win32":
        needs.missing("a pseudo-terminal")
    ours, theirs = os.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    subprocess.run([*PROGRAM, "replay", folder], stdout=subprocess.DEVNULL, stderr=theirs, env=environment)
    os.set_blocking(ours, False)
    shown = os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)

    assert b"Replaying" in shown
    assert b"5/5" in shown


def test_every_session_of_the_corpus_replays(shared):
    folders = [shared / "corpus" / name for name in ("sessions", "everyday")]
    replayed = replay(*folders, "--fail-on=none")

    assert replayed.code == 0, replayed.stderr
    assert len(replayed.sessions) == len((shared / "corpus" / "index.jsonl").read_bytes().splitlines())
