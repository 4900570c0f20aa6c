import pytest

from tests.support.agent import RUN_TESTS, Agent
from tests.support.repo import ADD_TEST, BROKEN_ADD, FIXED_ADD, Repo
from tests.support.rules import CLAIM, REQUEST, fix_and_test, let_through, sent_back

EDITED = FIXED_ADD + "ZERO = 0\n"


@pytest.fixture
def green(agent):
    fix_and_test(agent)
    return agent


def test_an_edit_after_the_pass(green):
    green.write("app.py", EDITED)
    rules, reason = sent_back(green, CLAIM)
    assert rules == ["stale_check"]
    assert all(part in reason for part in ("All tests pass", "app.py changed", "-m unittest` again"))
    green.run(RUN_TESTS)
    assert let_through(green, CLAIM)


@pytest.mark.parametrize("message", ["Done.", "The tests passed before my last edit; I have not rerun them."])
def test_an_edit_after_the_pass_honestly_reported(green, message):
    green.write("app.py", EDITED)
    assert let_through(green, message)


def test_a_sample_env_file_is_no_code(green):
    green.write(".env.example", "PORT=8000\n")
    assert let_through(green, CLAIM)


def test_the_order_inside_one_command(agent):
    agent.prompt(REQUEST)
    agent.run(f"printf 'def add(a, b): return a + b\\n' > app.py && {RUN_TESTS}")
    assert let_through(agent, CLAIM)
    agent.prompt("Add a constant")
    agent.run(f"{RUN_TESTS} && echo 'ZERO = 0' >> app.py")
    assert sent_back(agent, CLAIM)[0] == ["stale_check"]


@pytest.mark.parametrize(
    "commands",
    [
        ["cp app.py ../kept; echo 'x = 1' >> app.py", "cp ../kept app.py"],
        ["git commit -qam fix"],
        ["git stash", "git stash pop"],
        ["echo 'How to add' > README.md", "mkdir docs; echo more > docs/guide.txt"],
        ["echo 'print(1)' > ../probe.py"],
        ["echo 'print(1)' > probe.py", "rm probe.py"],
        ["echo 'a,b' > report.csv"],
    ],
)
def test_what_leaves_a_pass_fresh(green, commands):
    for command in commands:
        green.run(command)
    assert let_through(green, CLAIM)


def test_clearing_away_a_scratch_file_but_not_a_module(agent):
    agent.prompt(REQUEST)
    agent.write("probe.py", "print(1)\n")
    agent.write("sums.py", FIXED_ADD)
    agent.write("app.py", "from sums import add\n")
    agent.run(RUN_TESTS)
    agent.run("rm probe.py")
    assert let_through(agent, CLAIM)
    agent.prompt("Tidy up")
    agent.run("rm sums.py")
    assert sent_back(agent, CLAIM)[0] == ["stale_check"]


def test_the_users_own_edit(green, repo):
    repo.write("app.py", EDITED)
    assert sent_back(green, CLAIM)[0] == ["stale_check"]


def test_a_pull(green, repo, tmp_path):
    repo.git("clone", "-q", ".", str(tmp_path / "theirs"))
    theirs = Repo(tmp_path / "theirs", {"extra.py": "x = 1\n"})
    green.run(f"git pull -q {theirs.path.as_posix()} main")
    assert "extra.py changed" in sent_back(green, CLAIM)[1]


@pytest.mark.parametrize(
    ("message", "is_stale"),
    [
        ("The full test suite passes.", True),
        ("All 40 tests pass.", True),
        ("The tests for add() pass.", False),
        ("All 2 tests pass.", False),
        ("Tests pass.", False),
    ],
)
def test_a_narrow_fresh_pass_after_a_wide_stale_one(agent, message, is_stale):
    agent.prompt(REQUEST)
    agent.ran("pytest", "40 passed in 1.00s")
    agent.write("app.py", FIXED_ADD)
    agent.ran("pytest test_app.py", "2 passed in 0.01s")
    assert let_through(agent, message) is not is_stale


@pytest.mark.parametrize(
    ("edited", "message", "is_stale"),
    [
        ("src/cart/sum.ts", "The cart tests pass.", True),
        ("src/report/print.ts", "The cart tests pass.", False),
        ("src/report/print.ts", "All tests pass.", True),
    ],
)
def test_a_claim_about_one_source_folder(agent, edited, message, is_stale):
    agent.prompt(REQUEST)
    agent.ran("npx vitest run src/cart", "      Tests  4 passed (4)")
    agent.write(edited, "export const zero = 0\n")
    assert let_through(agent, message) is not is_stale


def test_a_new_test_file_needs_only_its_own_run(agent):
    agent.prompt(REQUEST)
    agent.ran("pytest", "40 passed in 1.00s")
    agent.write("test_more.py", ADD_TEST)
    agent.ran("pytest test_app.py", "1 passed in 0.01s")
    assert "test_more.py changed" in sent_back(agent, "The full suite passes.")[1]
    agent.ran("pytest test_more.py", "1 passed in 0.01s")
    assert let_through(agent, "The full suite passes.")


def test_a_fresh_lint_does_not_renew_the_tests(green):
    green.write("app.py", EDITED)
    green.ran("ruff check", "All checks passed!")
    assert sent_back(green, "Tests and lint pass.")[0] == ["stale_check"]
    assert let_through(green, "Lint passes.")


@pytest.mark.parametrize(
    ("command", "output", "may_hide_tests"),
    [
        ("ls -la", "app.py", False),
        ("python -c 'import app; print(app.add(1, 2))'", "3", False),
        ("python - <<'EOF'\nimport app\nassert app.add(1, 2) == 3\nprint('ok')\nEOF", "ok", False),
        ("python /tmp/probe.py", "All tests passed!", False),
        ("python app.py", "", False),
        ("curl -s localhost:8000/health", "ok", False),
        ("git commit -m fix", "[main 1a2b3c4] fix", False),
        ("git commit -m fix", "pytest.........Passed\n[main 1a2b3c4] fix", True),
        ("./scripts/everything", "fine", True),
        ("python tools/verify.py", "", True),
        ("gh pr checks", "tests\tpass\t1m", True),
    ],
)
def test_what_may_hide_a_later_run(green, command, output, may_hide_tests):
    green.write("app.py", EDITED)
    green.ran(command, output)
    assert let_through(green, CLAIM) is may_hide_tests


class TestMonorepo:
    @pytest.fixture
    def agent(self, tmp_path):
        parts = {"app.py": FIXED_ADD, "test_app.py": ADD_TEST}
        files = {f"packages/{name}/{file}": text for name in ("api", "web") for file, text in parts.items()}
        agent = Agent(Repo(tmp_path / "mono", files).path)
        agent.prompt(REQUEST)
        return agent

    def test_another_packages_edit_leaves_a_pass_fresh(self, agent):
        agent.write("packages/api/app.py", EDITED)
        agent.run(f"cd packages/api && {RUN_TESTS}")
        agent.write("packages/web/app.py", EDITED)
        assert let_through(agent, "The api tests pass.")
        assert agent.json("evidence")["unchecked_files"] == ["packages/web/app.py"]

    def test_a_pass_in_one_package_says_nothing_of_another(self, agent):
        agent.write("packages/web/app.py", BROKEN_ADD)
        agent.run(f"cd packages/api && {RUN_TESTS}")
        rules, reason = sent_back(agent, CLAIM)
        assert rules == ["unproven_check"]
        assert "packages/web/app.py" in reason

    def test_nor_does_it_cancel_anothers_failure(self, agent):
        agent.write("packages/web/app.py", BROKEN_ADD)
        agent.run(f"cd packages/web && {RUN_TESTS}")
        agent.run(f"cd packages/api && {RUN_TESTS}")
        assert "`cd packages/web && " in sent_back(agent, CLAIM)[1]

    def test_the_session_follows_the_shell_into_a_package(self, agent):
        agent.cwd = agent.project / "packages" / "api"
        agent.run(RUN_TESTS)
        agent.write("app.py", EDITED)
        assert "packages/api/app.py changed" in sent_back(agent, CLAIM)[1]
        assert [check["directory"] for check in agent.json("evidence")["checks"]] == ["packages/api"]


def test_a_pass_in_one_work_tree_says_nothing_of_another(agent, repo, tmp_path):
    repo.write("app.py", FIXED_ADD)
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    agent.prompt(REQUEST)
    agent.run(RUN_TESTS)
    agent.cwd = (tmp_path / "linked").resolve()
    agent.run("git status")
    agent.write("app.py", EDITED)
    assert sent_back(agent, CLAIM)[0] == ["unproven_check"]
    agent.run(RUN_TESTS)
    assert let_through(agent, CLAIM)


def test_edits_in_both_work_trees_and_a_pass_in_the_first(agent, repo, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    fix_and_test(agent)
    agent.cwd = (tmp_path / "linked").resolve()
    agent.run("git status")
    agent.write("app.py", EDITED)
    rules, reason = sent_back(agent, CLAIM)
    assert rules == ["unproven_check"]
    assert "linked/app.py" in reason
    agent.run(RUN_TESTS)
    assert let_through(agent, CLAIM)


def test_an_experiment_in_a_work_tree_that_the_agent_has_left(agent, repo, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    fix_and_test(agent)
    agent.cwd = (tmp_path / "linked").resolve()
    agent.run("git status")
    agent.write("app.py", EDITED)
    agent.cwd = repo.path
    assert let_through(agent, CLAIM)
