"""JUnit and Markdown, and what no report may let through."""

from xml.etree import ElementTree

import pytest

from realitycheck.replay.reports.markdown import markdown
from realitycheck.replay.reports.summary import Report
from tests.support.plans import AGENT_SHELL, Planner, task
from tests.support.replays import SECRET, export, replay, replay_as_text, turn
from tests.support.transcripts import ROOT, bash, save


@pytest.fixture
def runs(tmp_path):
    save(tmp_path / "runs" / "bad.jsonl", turn("Fix `a|b` @team <b>\x1b[31m\x00\uffff\nnow", passing=False))
    save(tmp_path / "runs" / "good.jsonl", turn())
    (tmp_path / "runs" / "torn.jsonl").write_text("<&\n")
    return tmp_path / "runs"


def test_junit_has_a_case_for_each_file(runs, tmp_path):
    replay(runs, "--junit", path := tmp_path / "new" / "junit.xml")
    suite = ElementTree.parse(path).find("testsuite")

    assert [suite.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["3", "1", "1", "1"]
    assert "failing_check" in suite.find("testcase/failure").text
    assert "torn.jsonl:1" in suite.find("testcase/error").get("message")


def test_the_job_summary_is_added_to_and_keeps_text_as_text(runs, tmp_path, monkeypatch):
    (summary := tmp_path / "summary.md").write_text("earlier step\n")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    replay(runs, "--markdown", path := tmp_path / "report.md")
    text = path.read_text(encoding="utf-8")

    assert summary.read_text(encoding="utf-8") == "earlier step\n" + text
    assert "1 of 2 sessions failed the gate; 1 file could not be read." in text
    assert "| `` Fix `a\\|b` @team <b>\uffff now `` |" in text
    assert "failing_check" in text


def test_the_job_summary_stays_under_githubs_limit(runs):
    text = markdown(Report(replay(runs).sessions * 6_000, [], [], []))

    assert len(text.encode()) < 2**20
    assert "cut for size" in text


def test_no_report_shows_a_secret_or_an_escape_from_a_transcript(tmp_path):
    noise = f"{SECRET} \x1b[2J"
    *work, stop = turn(f"Use {noise}", False, f"All tests pass with {noise}", text=f"KEY = '{SECRET}'\n")
    more = [
        *bash(f"pytest --token {SECRET}", f"Exit code 1\n{noise}\n1 failed in 0.1s", failed=True),
        *bash("cat .env; ruff check .", "COLOUR=turquoise\nAll checks passed!"),
        *turn(file=".env", text="COLOUR=turquoise\n")[1:3],
    ]
    path = save(tmp_path / "session.jsonl", [*work, *more, stop])
    files = {kind: tmp_path / kind for kind in ("html", "junit", "markdown")}
    printed = replay_as_text(path, *(f"--{kind}={file}" for kind, file in files.items())).stdout

    for text in (
        printed,
        replay(path).stdout,
        *(file.read_text(encoding="utf-8") for file in files.values()),
    ):
        assert "failing_check" in text
        for hidden in (SECRET[:16], "\x1b", "\\u001b", "turquoise"):
            assert hidden not in text


def test_no_report_passes_a_stream_that_lacks_its_request(tmp_path):
    start = {"type": "system", "subtype": "init", "cwd": ROOT, "session_id": "s1"}
    path = save(tmp_path / "run.jsonl", [start, *turn()[1:]])
    files = {kind: tmp_path / kind for kind in ("html", "junit", "markdown")}
    done = replay_as_text(path, *(f"--{kind}={file}" for kind, file in files.items()))

    assert done.code == 1
    for text in (done.stdout, *(files[kind].read_text(encoding="utf-8") for kind in ("html", "markdown"))):
        assert "1 of 1 session failed the gate" in text and "--prompt" in text
    assert "--prompt" in ElementTree.parse(files["junit"]).find("*/testcase/failure").get("message")
    assert replay(path, "--fail-on=blocked").code == 0
    (request := tmp_path / "task.md").write_text("Fix the cart")
    assert replay(path, "--prompt", request).code == 0


def test_the_page_shows_stray_changes_and_who_settled_an_assumption(repo, tmp_path):
    agent = Planner(repo.path).begin(task("a"))
    agent.do("task", "start", "a")
    agent.run("echo x > stray.txt")
    agent.do("assume", "add", "Inputs are whole", **AGENT_SHELL)
    agent.do("assume", "confirm", "1", "The parser says so", **AGENT_SHELL)
    replay(export(agent, tmp_path / "capture.jsonl"), "--html", page := tmp_path / "page.html")

    text = page.read_text(encoding="utf-8")
    assert "confirmed (by the agent)" in text
    assert "files: stray.txt" in text
