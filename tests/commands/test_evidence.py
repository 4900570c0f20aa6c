from tests.support.agent import RUN_TESTS
from tests.support.repo import FIXED_ADD
from tests.support.rules import REQUEST, fix_and_test


def test_the_word_follows_the_work(agent):
    agent.prompt(REQUEST)
    assert agent.json("evidence")["word"] == "no changes"
    agent.write("app.py", FIXED_ADD)
    found = agent.json("evidence")
    assert (found["word"], found["unchecked_files"]) == ("implemented locally", ["app.py"])
    agent.run(RUN_TESTS)
    found = agent.json("evidence")
    assert (found["word"], found["unchecked_files"]) == ("tested", [])
    [check] = found["checks"]
    assert (
        check.items() >= {"command": RUN_TESTS, "kinds": ["test"], "outcome": "pass", "stale": False}.items()
    )


def test_an_edit_that_no_hook_saw_shows_until_it_is_undone(agent, repo):
    fix_and_test(agent)
    repo.write("app.py", FIXED_ADD + "ZERO = 0\n")
    shown = agent.cli("evidence").stdout
    assert all(part in shown for part in ("· stale", "since:\n  app.py", '"implemented locally"'))
    repo.write("app.py", FIXED_ADD)
    assert agent.json("evidence")["word"] == "tested"


def test_a_standing_failure_is_not_tested(agent):
    fix_and_test(agent)
    agent.ran("mypy .", "Found 1 error in 1 file (checked 2 source files)", 1)
    assert '"implemented locally" (a check has failed' in agent.cli("evidence").stdout


def test_only_the_last_ten_checks_are_shown(agent):
    agent.prompt(REQUEST)
    agent.ran(" && ".join(f"pytest test_{number}.py" for number in range(12)))
    commands = [check["command"] for check in agent.json("evidence")["checks"]]
    assert commands == [f"pytest test_{number}.py" for number in range(2, 12)]


def test_a_command_stays_text(agent):
    agent.prompt(REQUEST)
    agent.ran("pytest -k '\x1b[2Jadd'", "1 passed in 0.01s")
    shown = agent.cli("evidence").stdout
    assert "pytest -k" in shown
    assert "\x1b" not in shown


def test_without_a_session(agent):
    done = agent.cli("evidence")
    assert (done.returncode, "realitycheck init" in done.stdout) == (0, True)
    assert agent.cli("evidence", "--session", "nobody").returncode == 2


def test_a_session_without_hooks_says_what_it_cannot_know(agent, repo):
    assert agent.cli("assume", "add", "Inputs are whole").returncode == 0
    shown = agent.cli("evidence").stdout
    assert "No hooks record this session" in shown
    assert "has changed no file" not in shown and "No check has run" not in shown
    repo.write("app.py", FIXED_ADD)
    shown = agent.cli("evidence").stdout
    assert all(part in shown for part in ("since:\n  app.py", '"implemented locally"'))
