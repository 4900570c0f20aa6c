import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from realitycheck.commands import slash
from realitycheck.live import assumptions, plans
from realitycheck.live.session import Session
from tests.support.agent import met, verdict
from tests.support.plans import AGENT_SHELL, Planner, plan, task


@pytest.fixture
def agent(repo):
    return Planner(repo.path)


@pytest.fixture
def session(repo):
    session = Session.open("s", str(repo.path), {})
    yield session
    session.ledger.close()


@pytest.fixture
def assume(session):
    return lambda text: slash.answer(session, "assume", text)


def test_a_claim_is_settled_with_evidence_and_keeps_its_history(assume):
    assert (
        assume("add Prices are in cents | docs | page 2")
        == "Added #1 UNVERIFIED: Prices are in cents | docs | page 2"
    )
    for text in ("confirm 1", "refute 1 |  "):
        assert "needs evidence" in assume(text)
    assert "#1 CONFIRMED" in assume("confirm 1 | a | b")
    assert "Evidence: a | b" in assume("")
    assert "#1 REFUTED" in assume("REFUTE #1|saw 9.99")
    assert "#1 UNVERIFIED" in assume("reopen 1")
    shown = assume("show 1")
    assert "Evidence:" not in shown
    assert "confirmed by the user: a | b" in shown
    assert "refuted by the user: saw 9.99" in shown


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("add | x", "claim is missing"),
        ("show 7", "no assumption 7"),
        ("show", "id is missing"),
        ("show 0", "no assumption 0"),
        ("confirm x | y", "is no id"),
        ("reset 1", "takes nothing"),
        ("reopen 1", "UNVERIFIED already"),
        ("frobnicate", "/assume add"),
    ],
)
def test_bad_usage_is_explained_and_changes_nothing(assume, text, cause):
    assume("add One")
    assert cause in assume(text)
    assert assume("list") == "#1 UNVERIFIED: One"


def test_text_stays_text_and_secrets_are_masked(agent):
    secret = "ghp_" + "aB3d" * 9
    agent.slash(f"/assume add it's $(touch ran); \x1b[31mred\x1b]0;title\x07 {secret[:9]}\x1b[0m{secret[9:]}")
    [one] = agent.json("assume", "list")
    assert one["claim"] == "it's $(touch ran); red [masked]"
    assert not (agent.project / "ran").exists()
    assert agent.json("status")["directives"] == []


def test_limits_refuse_and_drop_nothing(assume, session):
    for number in range(assumptions.MAX_CLAIMS):
        session.append({"kind": "assumption", "action": "add", "data": {"claim": f"claim {number}"}})
    assert "at most 500" in assume("add One more")
    assert len(assume("list").splitlines()) == 500

    longest = "ab " * 1333 + "c"
    assert "limit of 4,000" in assume(f"confirm 1 | {longest}d")
    assume(f"confirm 1 | {longest}")
    for number in range(assumptions.MAX_HISTORY - 2):
        assume(f"refute 1 | round {number}")
    assert "limit of 50" in assume("confirm 1 | one more")
    assert longest in assume("show 1")
    assert "Cleared 500" in assume("reset")
    assert "#1 " in assume("add Anew")


def test_claims_added_at_once_get_their_own_ids(agent):
    with ThreadPoolExecutor(5) as pool:
        added = list(pool.map(lambda n: agent.cli("assume", "add", f"claim {n}").stdout, range(5)))
    assert sorted(line.removeprefix("Added ") for line in added) == agent.cli("assume").stdout.splitlines(
        True
    )


def test_a_failed_write_is_visible(assume, session, monkeypatch):
    assume("add One")
    monkeypatch.setattr("realitycheck.ledger.database.BUSY_SECONDS", 0.01)
    impatient, holder = (
        Session.open("s", session.cwd, {}),
        sqlite3.connect(f"{session.ledger.folder}/ledger.db"),
    )
    holder.execute("BEGIN IMMEDIATE")
    assert "nothing was saved" in slash.answer(impatient, "assume", "add Two")
    holder.close()
    impatient.ledger.close()
    assert assume("list") == "#1 UNVERIFIED: One"


@pytest.mark.parametrize(
    ("file", "reference"),
    [
        ("app.py", "app.py"),
        ("app.py", "`app.py:2` (add)"),
        ("my notes.md", "my notes.md#top"),
        ("__pycache__/x", "@__pycache__/x"),
        ("../outside.txt", "../outside.txt"),
    ],
)
def test_evidence_about_a_file_expires_with_it(assume, repo, file, reference):
    repo.write(file, "one")
    assume(f"add It says one | {reference}")
    repo.write(file, "two")
    assert "STALE" not in assume("list") + assume("refute 1 | It says two")
    repo.commit() if repo.git("status", "--porcelain") else None
    assert "STALE" not in assume("list")
    repo.write(file, "six")
    assert "REFUTED, STALE" in assume("list")
    repo.write(file, "two")
    assert "STALE" not in assume("list")
    (repo.path / file).unlink()
    assert "STALE" in assume("show 1")


def test_the_agent_is_marked_and_may_not_reset(agent):
    agent.slash("/assume add The API is v2")
    agent.slash("/assume refute 1 | It is v1")
    assert "by the agent, against the user's word" in agent.do(
        "assume", "confirm", 1, "I looked", **AGENT_SHELL
    )
    assert "(by the agent)" in agent.do("assume", "add", "--agent", "Two | app.py")
    assert "only the user" in agent.do("assume", "reset", exit_code=1, **AGENT_SHELL)
    assert "Only the user" in agent.denial("Bash", command="realitycheck assume reset")
    assert "No assumptions" in Planner(agent.project).slash("/assume")


@pytest.mark.parametrize("has_judge", [True, False])
def test_the_judge_and_the_user_hear_of_the_unsettled_ones(agent, repo, has_judge):
    judge = has_judge and agent.judged_by(verdict(met("Fix add()")))
    repo.write("__pycache__/ignored", "1")
    for text in ("add Sure", "add Wrong", "add Open", "add Old | __pycache__/ignored"):
        agent.slash(f"/assume {text}")
    for text in ("confirm 1 | yes", "refute 2 | no", "confirm 4 | yes"):
        agent.slash(f"/assume {text}")
    agent.prompt("Fix add()")
    agent.write("__pycache__/ignored", "2")
    reply = agent.stop("Done.")
    assert "decision" not in reply
    for text in (reply["systemMessage"], *(judge.briefs if judge else [])):
        assert all(
            line in text for line in ("#2 REFUTED: Wrong", "#3 UNVERIFIED: Open", "#4 CONFIRMED, STALE")
        )
        assert "Sure" not in text


@pytest.mark.parametrize(
    ("words", "claim", "reference"),
    [
        (["Prices are in cents", "app.py"], "Prices are in cents", "app.py"),
        (["Prices are in cents", "|", "app.py"], "Prices are in cents", "app.py"),
        (["Prices are in cents | app.py"], "Prices are in cents", "app.py"),
        (["Prices", "are", "in", "cents"], "Prices are in cents", ""),
        (["Cents", "only"], "Cents only", ""),
    ],
)
def test_a_shell_may_give_the_reference_as_its_own_argument(agent, words, claim, reference):
    agent.cli("assume", "add", *words)
    [added] = json.loads(agent.cli("assume", "list", "--json").stdout)
    assert (added["claim"], added["reference"]) == (claim, reference)


def test_a_ledger_that_cannot_be_written_still_tells_the_truth(assume, session, repo):
    repo.write(".gitignore", "local.cfg")
    repo.write("local.cfg", "1")
    assume("add It is 1 | local.cfg")
    assume("confirm 1 | read it")
    plans.propose(session, plan(task("a")))
    plans.approve(session)
    for action in ("start", "done"):
        plans.move(session, "a", action)
    plans.report(session, "a", True, "", "aider")
    repo.write("local.cfg", "2")
    repo.write("a.txt", "new")
    session.ledger._db.execute("PRAGMA query_only = ON")

    assert "CONFIRMED, STALE" in assume("list")
    assert "STALE: a.txt" in slash.answer(session, "realitycheck", "plan")
    assert "nothing was saved" in slash.answer(session, "realitycheck", "pause")
