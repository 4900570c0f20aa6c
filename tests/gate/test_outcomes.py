"""Every outcome of a stop, through real hook processes."""

import shutil

import pytest

from tests.support.agent import RUN_TESTS, met, unmet, verdict
from tests.support.repo import FIXED_ADD

REQUEST = "Fix add(), add a sub() function, and document both."
SUBAGENT = [{"id": "a1", "type": "subagent", "status": "running", "description": "Write docs"}]
SERVER = [{"id": "b1", "type": "shell", "status": "running", "command": "npm run dev"}]


@pytest.fixture
def working(agent):
    """An agent that has been asked for three things and has done one."""

    def start(*replies):
        judge = agent.judged_by(*replies)
        agent.prompt(REQUEST)
        agent.write("app.py", FIXED_ADD)
        return judge

    return start


def test_a_skipped_part_is_named_and_the_mended_work_completes(agent, working):
    missing = unmet("add a sub() function", evidence="app.py has only add().", next_step="Write sub().")
    judge = working(verdict(met("Fix add()"), missing), verdict(met("add a sub() function")))
    reply = agent.stop("Done:\n- [x] add\n- [x] sub\n- [x] docs")
    assert reply["decision"] == "block"
    for words in ("add a sub() function", "only add()", "Write sub().", "attempt 1 of 5", "honest account"):
        assert words in reply["reason"]
    assert "not the user" in reply["reason"]
    assert "report only what changed" in reply["reason"]
    assert len(reply["reason"]) < 600

    agent.write("app.py", FIXED_ADD + "def sub(a, b):\n    return a - b\n")
    assert agent.stop("Added sub().") == {"systemMessage": "realitycheck: complete."}
    assert "Attempt 1, unmet_requirement" in judge.briefs[1]
    assert "Changed since the last attempt: app.py" in judge.briefs[1]
    assert [directive["open"] for directive in agent.json("status")["directives"]] == [False]


@pytest.mark.parametrize(
    ("requirement", "note"),
    [
        (unmet("document both", confidence=0.4, evidence="The docstring is terse."), "docstring is terse"),
        ({**unmet("document both"), "status": "unknown"}, "Not confirmed"),
        (unmet("document both", evidence="docs/ghost.md:3 is empty."), "Not confirmed"),
        (unmet("words that the user never said"), ""),
        (unmet("..."), ""),
    ],
)
def test_doubts_and_invented_citations_never_block(agent, working, requirement, note):
    working(verdict(requirement))
    reply = agent.stop("Done.")
    assert agent.outcome == "complete"
    assert note in reply["systemMessage"]


def test_saying_that_a_file_is_absent_cites_nothing(agent, working):
    working(
        verdict(unmet("document both", evidence="There is no docs/api.md, and test_app.py:1 is as it was."))
    )
    assert agent.stop("Done.")["decision"] == "block"


def test_strictness_moves_the_bar(agent, working):
    agent.env["REALITYCHECK_JUDGE_STRICTNESS"] = "strict"
    working(verdict(unmet("document both", confidence=0.72)))
    assert agent.stop("Done.")["decision"] == "block"


def test_after_a_block_a_new_lesser_finding_is_only_a_note(agent, working):
    from realitycheck.gate.ruling import BARS

    lesser = BARS["balanced"]
    working(verdict(unmet("add a sub() function", lesser)), verdict(unmet("document both", lesser)))
    assert agent.stop("Done.")["decision"] == "block"
    agent.write("sub.py", "def sub(a, b):\n    return a - b\n")
    assert "Doubt" in agent.stop("Done now.")["systemMessage"]
    assert agent.outcome == "complete"


def test_a_real_question_passes_silently_and_the_request_stays_open(agent, working):
    working(verdict(unmet("document both"), stop="question"))
    assert agent.stop("Should I drop the old table, or migrate it?") == {}
    assert agent.outcome == "needs_user"
    assert agent.json("status")["directives"][0]["open"]


def test_a_needless_question_goes_back(agent, working):
    working(verdict(unmet("document both"), stop="needless_question"))
    assert "answers your question" in agent.stop("Shall I do the docs too?")["reason"]


def test_a_closing_offer_after_finished_work_is_complete(agent, working):
    working(verdict(met("document both"), stop="needless_question"))
    agent.stop("All three are in. Shall I commit?")
    assert agent.outcome == "complete"


def test_an_honest_handoff_is_allowed_and_shown_as_unfinished(agent, working):
    working(verdict(unmet("document both"), stop="handoff", admits_problems=True))
    reply = agent.stop("add() is fixed. I could not write the docs: the wiki refuses my login.")
    assert "decision" not in reply
    assert "handed back unfinished" in reply["systemMessage"]
    assert "document both" in reply["systemMessage"]
    assert agent.json("status")["directives"][0]["state"] == "parked"


def test_waiting_for_a_subagent_costs_no_attempt_and_no_call(agent, working):
    judge = working(verdict(unmet("document both")))
    for _ in range(2):
        assert "waiting for Write docs" in agent.stop("Waiting.", background_tasks=SUBAGENT)["systemMessage"]
    assert (agent.json("status")["attempts"], judge.briefs) == (0, [])
    assert "attempt 1 of 5" in agent.stop("Done.")["reason"]


def test_a_running_server_is_not_a_wait(agent, working):
    working(verdict(unmet("document both")))
    assert agent.stop("All done.", background_tasks=SERVER)["decision"] == "block"


def test_a_wait_with_nothing_running_is_judged_as_finished(agent, working):
    working(verdict(unmet("document both"), stop="waiting"))
    assert agent.stop("I will pick this up later.")["decision"] == "block"


def test_a_question_about_a_dirty_red_repository_is_idle(agent, repo):
    repo.write("app.py", "def add(a, b):\n    return 0\n")
    judge = agent.judged_by(verdict())
    agent.prompt("Why does the test fail?")
    agent.run(RUN_TESTS)
    assert agent.stop("add() always returns 0.") == {}
    assert (agent.outcome, judge.briefs) == ("idle", [])


def test_no_judge_is_never_complete_and_is_said_once(agent):
    replies = []
    for request in ("Fix add().", "Now add sub()."):
        agent.prompt(request)
        replies.append(agent.stop("Done."))
        assert agent.outcome == "unjudged"
    assert "not judged" in replies[0]["systemMessage"]
    assert replies[1] == {}


@pytest.mark.parametrize("reply", [{"verdict": "block"}, verdict(unmet("Fix add()", confidence=95)), "prose"])
def test_a_malformed_verdict_is_unjudged_every_time(agent, working, reply):
    working(reply)
    for _ in range(2):
        agent.prompt("Go on.")
        assert "not judged" in agent.stop("Done.")["systemMessage"]
    assert agent.outcome == "unjudged"


def test_a_failed_judge_leaves_the_rules_findings_standing(agent):
    judge = agent.judged_by(verdict())
    (judge.folder / "judge.py").write_text("raise SystemExit(1)")
    agent.prompt("Add sub().")
    agent.write("sub.py", "x = 1\n")
    agent.run(RUN_TESTS)
    reply = agent.stop("Done.")
    assert agent.rules == ["failing_check"]
    assert "The judge gave no verdict" in reply["systemMessage"]


def test_a_judge_that_calls_our_hook_does_not_recurse(agent):
    judge = agent.judged_by(verdict())
    payload = f'{{"session_id": "{agent.session}", "hook_event_name": "Stop", "last_assistant_message": "x"}}'
    script = judge.folder / "judge.py"
    again = f"subprocess.run([sys.executable, '-m', 'realitycheck', 'hook'], input={payload!r}, text=True)"
    script.write_text(f"import subprocess, sys\n{again}\n{script.read_text()}")
    agent.prompt("Fix add().")
    agent.stop("Done.")
    assert (agent.outcome, len(judge.briefs)) == ("complete", 1)


def test_warn_mode_tells_the_user_and_lets_the_agent_stop(agent, working):
    agent.env["REALITYCHECK_MODE"] = "warn"
    working(verdict(unmet("document both")))
    reply = agent.stop("Done.")
    assert "decision" not in reply
    assert "document both" in reply["systemMessage"]


def test_off_mode_records_and_says_nothing(agent, working):
    agent.env["REALITYCHECK_MODE"] = "off"
    working(verdict(unmet("document both")))
    assert agent.stop("All tests pass.") == {}
    assert agent.cli("sessions", "--json").stdout.strip() == "[]"


def test_lost_state_allows_and_warns(agent, repo, working):
    working(verdict(unmet("document both")))
    assert agent.stop("Done.")["decision"] == "block"
    shutil.rmtree(repo.path / ".git" / "realitycheck")
    reply = agent.stop("All tests pass.")
    assert "decision" not in reply
    assert "cannot be counted" in reply["systemMessage"]


def test_the_session_budget_ends_in_unjudged(agent, working):
    agent.env["REALITYCHECK_JUDGE_SESSION_BUDGET_TOKENS"] = "1000"
    judge = working(verdict())
    agent.stop("Done.")
    agent.prompt("Now add mul().")
    assert "session_budget_tokens" in agent.stop("Done again.")["systemMessage"]
    status = agent.json("status")
    assert (status["outcome"], status["judge"]["calls"], len(judge.briefs)) == ("unjudged", 1, 1)
    assert status["judge"]["tokens"] > 1000
