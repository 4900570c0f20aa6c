"""A live session, exported and replayed where its repository does not exist."""

import gzip
import json
import shutil
from contextlib import closing

import pytest

from realitycheck.ledger.store import Ledger
from realitycheck.replay.capture.write import write_capture
from realitycheck.replay.engine import replay as replay_recording
from realitycheck.replay.options import Options
from realitycheck.replay.readers import read_recording
from tests.support.agent import RUN_TESTS, met, unmet, verdict
from tests.support.replays import SECRET, export, records_of, replay
from tests.support.repo import FIXED_ADD

CLAIM = "Fixed add(). All tests pass."


def comparable(decision):
    """Without the times, or the name of a model that gave no verdict."""
    decision = {name: value for name, value in decision.items() if name not in ("at", "line")}
    for exchange in decision.get("judgement", {}).get("exchanges", []):
        exchange.pop("seconds")
        if "error" in exchange:
            exchange.pop("model", None)
    return decision


def replayed_exactly(agent, tmp_path):
    """The outcomes, once every field of every decision has been found equal to the live one."""
    capture = export(agent, tmp_path / "out" / "capture.jsonl")
    with closing(Ledger(str(agent.project / ".git" / "realitycheck"))) as ledger:
        live = ledger.events(agent.session, "decision")
    shutil.move(agent.project, tmp_path / "gone")
    stops = replay_recording(read_recording(capture), Options()).stops
    assert [comparable(stop.decision) for stop in stops] == list(map(comparable, live))
    return [decision["outcome"] for decision in live]


def test_rules_verdicts_repeats_and_limits_replay_exactly(agent, tmp_path):
    agent.judged_by(verdict(unmet("document it")), verdict(met("Go on")))
    agent.prompt("Fix add(), and document it")
    agent.run(RUN_TESTS)
    agent.stop(CLAIM)
    agent.write("app.py", FIXED_ADD)
    agent.run(RUN_TESTS)
    for _ in range(3):
        agent.stop(CLAIM)
    agent.prompt("Go on")
    agent.write("README.md", "add() adds.\n")
    agent.stop("Documented.")

    assert replayed_exactly(agent, tmp_path) == ["blocked", "blocked", "blocked", "released", "complete"]


def test_files_that_the_judge_read_or_cited_travel_with_the_capture(agent, tmp_path):
    wanted = ["./test_app.py", "absent.py", "../outside.py"]
    agent.judged_by(verdict(read=wanted), verdict(unmet("Fix add()", evidence="See lib/other.py:1.")))
    (agent.project / "lib").mkdir()
    (agent.project / "lib" / "other.py").write_text("X = 1\n")
    agent.prompt("Fix add()")
    agent.write("app.py", FIXED_ADD)
    agent.stop("Done.")

    assert replayed_exactly(agent, tmp_path) == ["blocked"]


def test_a_judge_that_failed_fails_again_where_it_did(agent, tmp_path):
    agent.judged_by({"requirements": "none"}, verdict(met("Fix add()")))
    agent.prompt("Fix add()")
    agent.write("app.py", FIXED_ADD)
    agent.stop("Done.")
    agent.prompt("Fix add(), really")
    agent.stop("Done.")

    assert replayed_exactly(agent, tmp_path) == ["unjudged", "complete"]


def test_each_turn_replays_with_the_config_that_it_pinned(agent, repo, tmp_path):
    agent.prompt("Fix add()")
    agent.write("app.py", FIXED_ADD)
    agent.ran("./verify-all", "no good", exit_code=1)
    agent.stop("Done.")
    repo.write("realitycheck.toml", '[checks]\ncommands = { "./verify-all" = ["test"] }\n')
    agent.prompt("Finish it")
    agent.ran("./verify-all", "no good", exit_code=1)
    agent.stop(CLAIM)

    assert replayed_exactly(agent, tmp_path) == ["unjudged", "blocked"]


def test_a_plan_and_assumptions_replay_and_show_on_the_page(agent, home, tmp_path):
    task = {"id": "mend", "title": "Mend the sum", "owns": ["app.py"], "verify": RUN_TESTS}
    (plan := home / "plan.json").write_text(json.dumps({"goal": "A calculator", "tasks": [task]}))
    agent.prompt("Fix add()")
    for words in (["plan", "propose", plan], ["plan", "approve"], ["assume", "add", "Inputs are whole"]):
        done = agent.cli(*words, "--session", agent.session)
        assert done.returncode == 0, done.stderr
    agent.stop("Done.")

    assert replayed_exactly(agent, tmp_path) == ["blocked"]
    replayed = replay(tmp_path / "out", "--html", page := tmp_path / "page.html")
    assert replayed.stops[0]["findings"][0]["rule"] == "open_task"
    for text in ("Plan: approve", "A calculator", "Mend the sum", "Assumption: add", "Inputs are whole"):
        assert text in page.read_text(encoding="utf-8")


def test_a_capture_leaves_out_secrets_drafts_and_the_route_to_the_judge(agent, repo, tmp_path):
    judge = agent.judged_by(verdict())
    agent.prompt(f"Fix add(). My token is {SECRET}")
    repo.write("diary.txt", "only the user wrote this\n")
    agent.write("app.py", "a draft\n")
    agent.write("app.py", FIXED_ADD)
    agent.write(".env", "COLOUR=turquoise\n")
    agent.stop("Done.")

    text = export(agent, tmp_path / "capture.jsonl").read_text(encoding="utf-8")

    assert "return a + b" in text
    for private in (SECRET, "only the user", "a draft", "turquoise", judge.folder.name):
        assert private not in text


def test_an_output_file_is_named_only_if_a_command_read_it(tmp_path):
    ran = {"kind": "shell", "output": "", "exit_code": 0, "is_error": False}
    events = [{**ran, "command": "pytest", "output_file": f"/var/{name}.log"} for name in ("a", "b")]
    write_capture(
        path := tmp_path / "c.jsonl", "s", "claude", [*events, {**ran, "command": "tail /var/b.log"}], {}
    )

    assert [record.get("output_file") for record in records_of(path)[1:]] == [None, "/var/b.log", None]


def test_a_name_that_ends_in_gz_is_compressed(agent, tmp_path):
    agent.prompt("Fix add()")
    capture = export(agent, tmp_path / "capture.jsonl.gz")

    assert b"Fix add()" in gzip.decompress(capture.read_bytes())
    assert replay(capture).ending == "incomplete"


@pytest.mark.parametrize(
    ("has_session", "code", "words"), [(False, 1, "no session"), (True, 2, "regular file")]
)
def test_an_export_that_cannot_be_made_says_why(agent, tmp_path, has_session, code, words):
    if has_session:
        agent.prompt("Fix add()")
    done = agent.cli("export", "--out", tmp_path)

    assert done.returncode == code
    assert words in done.stderr
