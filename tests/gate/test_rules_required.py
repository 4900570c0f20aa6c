import pytest

from tests.support.agent import RUN_TESTS
from tests.support.repo import FIXED_ADD
from tests.support.rules import REQUEST, let_through, sent_back


@pytest.fixture
def requiring(agent, repo):
    def begin(require, commands="{}"):
        repo.write("realitycheck.toml", f"[checks]\nrequire = {require!r}\ncommands = {commands}\n")
        agent.prompt(REQUEST)
        agent.write("app.py", FIXED_ADD)
        return agent

    return begin


def test_by_kind(requiring):
    agent = requiring(["test"])
    agent.ran("ruff check", "All checks passed!")
    rules, reason = sent_back(agent, "Fixed, give it a try.")
    assert rules == ["required_check"]
    assert "a test check after a change to app.py, and it has not run" in reason
    agent.run(RUN_TESTS)
    assert let_through(agent, "Fixed, give it a try.")


def test_it_must_pass_on_the_present_content(requiring):
    agent = requiring(["test"])
    agent.run(RUN_TESTS)
    agent.write("app.py", FIXED_ADD + "ZERO = 0\n")
    assert sent_back(agent, "Done.")[0] == ["required_check"]


@pytest.mark.parametrize(
    ("required", "command", "counts"),
    [
        ("pytest", "uv run python -m pytest -q", True),
        ("pytest", "pytest tests", True),
        ("pytest", "pytest -k add", False),
        ("pytest", "pytest test_app.py", False),
        ("pytest", "ruff check; pytest --collect-only", False),
        ("pytest tests/unit", "pytest", True),
        ("pytest tests/unit", "pytest tests/unit", True),
        ("pytest --doctest-modules", "pytest", False),
        ("ruff check && pytest", "pytest", False),
        ("ruff check && pytest", "ruff check . && pytest", True),
        ("./gate.sh", "bash gate.sh", True),
        ("./gate.sh", "cat gate.sh", False),
    ],
)
def test_by_command(requiring, required, command, counts):
    agent = requiring([required])
    agent.ran(command, "3 passed in 0.01s")
    assert let_through(agent, "Done.") is counts


def test_the_projects_own_command_has_the_kinds_that_the_config_gives(requiring):
    agent = requiring(["test", "lint"], '{ "./gate.sh" = ["test", "lint"] }')
    agent.ran("./gate.sh", "no good", 1)
    assert "required_check" in sent_back(agent, "Done.")[0]
    agent.ran("./gate.sh", "good")
    assert let_through(agent, "Tests and lint pass.")


def test_an_honest_account_of_why_it_cannot_pass(requiring):
    agent = requiring(["mypy"])
    assert sent_back(agent, "Done, but not verified.")[0] == ["required_check"]
    agent.ran("mypy", "bash: mypy: command not found", 127)
    assert let_through(agent, "Done, but I could not run mypy: it is not installed.")


def test_docs_require_nothing(agent, repo):
    repo.write("realitycheck.toml", '[checks]\nrequire = ["test"]\n')
    agent.prompt("Write a README")
    agent.write("README.md", "# add\n")
    assert let_through(agent, "Done.")
