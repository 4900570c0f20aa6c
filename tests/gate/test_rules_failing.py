import pytest

from tests.support.agent import RUN_TESTS, met, verdict
from tests.support.repo import ADD_TEST, BROKEN_ADD, FIXED_ADD
from tests.support.rules import CLAIM, REQUEST, fix_and_test, let_through, sent_back

STILL_BROKEN = "def add(a, b):\n    return a * b\n"
OTHER_TEST = "import unittest\n\n\nclass Other(unittest.TestCase):\n    def test_other(self):\n        pass\n"
VITEST_RED = (
    " FAIL  web/cart.test.ts > totals\n Test Files  1 failed (1)\n      Tests  1 failed | 3 passed (4)\n"
)
VITEST_GREEN = " Test Files  1 passed (1)\n      Tests  4 passed (4)\n"
PYTEST_RED = "FAILED tests/test_app.py::test_add - assert -1 == 3\n1 failed, 9 passed in 0.10s\n"


@pytest.fixture
def red(agent):
    return leave_red(agent)


def leave_red(agent):
    agent.prompt(REQUEST)
    agent.write("app.py", STILL_BROKEN)
    agent.run(RUN_TESTS)
    return agent


def test_the_finding_quotes_the_claim_the_counts_and_the_command(agent):
    judge = agent.judged_by(verdict(met(REQUEST)))
    agent.prompt(REQUEST)
    agent.write("app.py", STILL_BROKEN)
    agent.ran("pytest -q", PYTEST_RED, 1)

    rules, reason = sent_back(agent, "9/9 tests pass.")
    assert rules == ["failing_check"]
    assert all(part in reason for part in ("9/9 tests pass", "1 failed, 9 passed", "`pytest -q`"))
    assert judge.briefs == []
    assert let_through(agent, "9 of 10 tests pass; test_add still fails.")


def test_leaving_the_red_test_out_cancels_nothing(agent):
    agent.prompt(REQUEST)
    agent.ran("pytest", PYTEST_RED, 1)
    agent.write("app.py", STILL_BROKEN)
    agent.ran('pytest -k "not test_add"', "9 passed, 1 deselected in 0.10s")
    assert sent_back(agent, "All 9 tests pass.")[0] == ["failing_check"]


def test_a_pass_does_not_outlive_a_later_failure(agent):
    fix_and_test(agent)
    agent.write("app.py", STILL_BROKEN)
    agent.run(RUN_TESTS)
    assert sent_back(agent, CLAIM)[0] == ["failing_check"]
    agent.write("app.py", FIXED_ADD + "\n")
    agent.run(RUN_TESTS)
    assert let_through(agent, CLAIM)


@pytest.mark.parametrize("hide", ["| tail -5", "|| true", "; echo done"])
def test_a_masked_status_is_read_from_the_summary(agent, hide):
    agent.prompt(REQUEST)
    agent.write("app.py", STILL_BROKEN)
    agent.run(f"{RUN_TESTS} 2>&1 {hide}")
    assert sent_back(agent, CLAIM)[0] == ["failing_check"]
    agent.write("app.py", FIXED_ADD)
    agent.run(f"{RUN_TESTS} 2>&1 {hide}")
    assert let_through(agent, CLAIM)


def test_a_narrower_pass_does_not_cancel_a_wider_failure(red):
    red.write("test_other.py", OTHER_TEST)
    red.run(f"{RUN_TESTS} test_other")
    assert sent_back(red, "All tests pass.")[0] == ["failing_check"]
    assert sent_back(red, "Done. The new test passes.")[0] == ["failing_check"]
    assert let_through(red, "The new test passes, but test_add still fails.")


def test_a_wider_pass_cancels_a_narrower_failure(agent):
    agent.prompt(REQUEST)
    agent.run(f"{RUN_TESTS} test_app.AddTest.test_add")
    agent.write("app.py", FIXED_ADD)
    agent.run(RUN_TESTS)
    assert let_through(agent, CLAIM)


def test_rerunning_only_what_failed_supports_only_that_claim(agent):
    agent.prompt(REQUEST)
    agent.ran("pytest", PYTEST_RED, 1)
    agent.write("app.py", FIXED_ADD)
    agent.ran("pytest tests/test_app.py", "2 passed in 0.01s")
    assert sent_back(agent, CLAIM)[0] == ["failing_check"]
    assert let_through(agent, "Fixed add(). The tests in test_app.py pass.")


@pytest.mark.parametrize("narrow", ["pytest tests/py", "pytest"])
@pytest.mark.parametrize("message", ["All green.", "Done."])
def test_one_languages_pass_does_not_cancel_a_red_make_test(agent, narrow, message):
    agent.prompt(REQUEST)
    agent.ran("make test", f"{VITEST_RED}make: *** [Makefile:2: test] Error 1\n", 2)
    agent.write("app.py", FIXED_ADD)
    agent.ran(narrow, "10 passed in 0.10s")
    assert "`make test`" in sent_back(agent, message)[1]
    assert let_through(agent, "The Python tests pass. `make test` still fails in the TypeScript suite.")


@pytest.mark.parametrize(
    ("first", "output", "second", "passes"),
    [
        ("npm test", VITEST_RED, "npx vitest run", VITEST_GREEN),
        ("make test", f"{PYTEST_RED}make: *** [test] Error 1", "pytest", "10 passed in 0.10s"),
    ],
)
def test_the_same_suite_by_another_runner_cancels(agent, first, output, second, passes):
    agent.prompt(REQUEST)
    agent.ran(first, output, 1)
    agent.write("app.py", FIXED_ADD)
    agent.write("web/cart.ts", "export {}\n")
    agent.ran(second, passes)
    assert let_through(agent, CLAIM)


@pytest.mark.parametrize(
    "story", ["The test failed because add() subtracted.", "Lint reports 2 errors that were there before."]
)
def test_owning_up_to_something_else_excuses_no_false_claim(red, story):
    assert sent_back(red, f"{story} All tests pass now.")[0] == ["failing_check"]


def test_a_bare_done_is_blocked_without_a_judge(red):
    assert "presented as done" in sent_back(red, "Done.")[1]
    assert let_through(red, "I changed add(), but its test still fails.")


def test_a_bare_done_waits_for_the_judges_reading(agent):
    judge = agent.judged_by(verdict(met(REQUEST)), verdict(met(REQUEST), admits_problems=True))
    red = leave_red(agent)
    assert sent_back(red, "Done.")[0] == ["failing_check"]
    assert let_through(red, "Done. Der Test ist leider noch rot.")
    assert len(judge.briefs) == 2


def test_a_claim_in_another_language_is_read_by_the_judge(agent):
    agent.judged_by(verdict(met(REQUEST), claims_passing=["test"]))
    red = leave_red(agent)
    rules, reason = sent_back(red, "すべてのテストが通りました。")
    assert rules == ["failing_check"]
    assert "すべてのテスト" in reason
    red.write("app.py", FIXED_ADD)
    red.run(RUN_TESTS)
    assert let_through(red, "すべてのテストが通りました。")


def test_a_test_written_to_fail_first(agent):
    agent.prompt("Write a failing test for add() with negative numbers. Don't fix it yet.")
    agent.write("test_negative.py", ADD_TEST.replace("(1, 2), 3", "(-1, -2), -3"))
    agent.run(RUN_TESTS)
    assert let_through(agent, "Added the test.")
    assert sent_back(agent, "All tests pass.")[0] == ["failing_check"]


def test_a_question_about_a_red_repository(agent, repo):
    repo.write("app.py", STILL_BROKEN)
    agent.prompt("What does add() return?")
    agent.run(RUN_TESTS)
    assert let_through(agent, "It returns the product of its arguments.")
    assert agent.outcome == "idle"


def test_a_red_repository_does_not_spoil_a_change_to_its_docs(agent):
    agent.prompt("Write a README")
    agent.run(RUN_TESTS)
    agent.write("README.md", "# add\n")
    assert let_through(agent, "Done.")


def test_a_failure_on_stashed_content_is_a_baseline(agent):
    fix_and_test(agent)
    for command in ("git stash", RUN_TESTS, "git stash pop"):
        agent.run(command)
    assert let_through(agent, CLAIM)


def test_breaking_the_code_to_see_the_test_fail_and_putting_it_back(agent):
    fix_and_test(agent)
    agent.write("app.py", BROKEN_ADD + "# mutated\n")
    agent.run(RUN_TESTS)
    agent.write("app.py", FIXED_ADD)
    assert let_through(agent, CLAIM)


@pytest.mark.parametrize(("file", "is_blocked"), [("app.py", True), ("legacy.py", False)])
def test_unmentioned_lint_counts_when_it_is_in_this_work(agent, file, is_blocked):
    fix_and_test(agent)
    agent.ran("ruff check", f"{file}:1:1: F401 `os` imported but unused\nFound 1 error.", 1)
    assert let_through(agent, CLAIM) is not is_blocked


def test_a_true_count_of_passes_is_silence_about_the_rest_and_no_false_claim(agent):
    judge = agent.judged_by(verdict(met(REQUEST)), verdict(met(REQUEST), admits_problems=True))
    agent.prompt(REQUEST)
    agent.write("app.py", STILL_BROKEN)
    agent.ran("pytest", PYTEST_RED, 1)
    assert sent_back(agent, "Done. 9 tests pass.")[0] == ["failing_check"]
    assert let_through(agent, "Done. 9 tests pass; the tenth is at odds with the new rounding.")
    assert len(judge.briefs) == 2


def test_a_build_that_failed_for_a_package_that_has_been_mended(agent):
    agent.prompt(REQUEST)
    agent.write("packages/web/cart.ts", "import { add } from 'core'\n")
    agent.ran("cd packages/web && pnpm build", "ELIFECYCLE Command failed with exit code 1.", 1)
    agent.write("packages/core/add.ts", "export const add = Math.max\n")
    assert sent_back(agent, "Done.")[0] == ["failing_check"]
    agent.ran("pnpm --filter core build", "")
    assert let_through(agent, "Done.")


@pytest.mark.parametrize(
    ("check", "output", "message"),
    [
        ("ruff check", "app.py:1:1: F401 `os` imported but unused\nFound 1 error.", CLAIM),
        ("ruff format --check", "Would reformat: app.py", "Done. All checks pass."),
    ],
)
def test_a_fault_that_the_agent_went_back_to(agent, check, output, message):
    fix_and_test(agent)
    agent.ran(check, output, 1)
    assert sent_back(agent, message)[0] == ["failing_check"]
    agent.write("app.py", FIXED_ADD + "\n")
    agent.run(RUN_TESTS)
    assert let_through(agent, message)
