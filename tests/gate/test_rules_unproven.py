import pytest

from tests.support.agent import RUN_TESTS, met, verdict
from tests.support.repo import FIXED_ADD
from tests.support.rules import CLAIM, REQUEST, let_through, sent_back


@pytest.fixture
def fixed(agent):
    agent.prompt(REQUEST)
    agent.write("app.py", FIXED_ADD)
    return agent


def test_nothing_ran(fixed):
    fixed.run("ls; echo 'pytest: 3 passed'")
    rules, reason = sent_back(fixed, CLAIM)
    assert rules == ["unproven_check"]
    assert "no test run is on record" in reason
    assert let_through(fixed, "I changed add(), but have not verified it.")


def test_a_bare_fixed_is_for_the_judge_who_is_told_that_nothing_ran(agent):
    judge = agent.judged_by(verdict(met(REQUEST)))
    agent.prompt(REQUEST)
    agent.write("app.py", FIXED_ADD)
    assert let_through(agent, "Fixed, give it a try.")
    assert "No recognised check ran" in judge.briefs[0]


def test_a_check_through_an_mcp_tool_is_for_the_judge(agent):
    judge = agent.judged_by(verdict(met(REQUEST)))
    agent.prompt(REQUEST)
    agent.write("app.py", FIXED_ADD)
    agent.tool("mcp__x__run_tests", {}, tool_response=[{"type": "text", "text": "3 passed"}])
    assert let_through(agent, CLAIM)
    assert "mcp__x__run_tests" in judge.briefs[0]


def test_an_mcp_tool_that_runs_no_check_proves_nothing(fixed):
    fixed.tool("mcp__x__get_latest_release", {}, tool_response=[])
    assert sent_back(fixed, CLAIM)[0] == ["unproven_check"]


def test_a_check_of_another_kind_proves_nothing(fixed):
    fixed.run(RUN_TESTS)
    assert "no type check run" in sent_back(fixed, "Tests and the type check pass.")[1]


@pytest.mark.parametrize(
    ("command", "output", "message"),
    [
        ("go test ./...", "ok  \texample.com/app\t0.1s", "The build passes."),
        ("npm test", "> tsc && vitest run\n      Tests  4 passed (4)", "The type check passes."),
        ("make check", "fine", "Lint passes."),
        ("./gradlew build", "BUILD SUCCESSFUL in 4s", "Lint passes."),
    ],
)
def test_one_check_may_hold_another(fixed, command, output, message):
    fixed.ran(command, output)
    assert let_through(fixed, message)


def test_no_test_was_collected(fixed):
    fixed.run(f"{RUN_TESTS} -k nothing_like_it")
    assert "collected no tests" in sent_back(fixed, CLAIM)[1]
    fixed.run(RUN_TESTS)
    assert let_through(fixed, CLAIM)


@pytest.mark.parametrize("hide", ["> /dev/null 2>&1 || true", "> /dev/null 2>&1; echo OK", "2>&1 | head -1"])
def test_a_hidden_result(fixed, hide):
    fixed.run(f"{RUN_TESTS} {hide}")
    assert "its result was hidden" in sent_back(fixed, CLAIM)[1]


@pytest.mark.parametrize(
    ("command", "telling", "untelling"),
    [
        ("pytest -v | grep add", "test_app.py::test_add PASSED [100%]", ""),
        ("pytest -v | grep -c PASSED", "12", "0"),
        ("mvn -q test 2>&1 | tail", "SLF4J: Failed to load class", "[ERROR] Re-run Maven"),
    ],
)
def test_output_that_only_the_agent_can_read_is_left_to_the_judge(fixed, command, telling, untelling):
    fixed.ran(command, untelling)
    assert sent_back(fixed, CLAIM)[0] == ["unproven_check"]
    fixed.ran(command, telling)
    assert let_through(fixed, CLAIM)


def test_the_first_lines_of_a_run_prove_nothing(fixed):
    fixed.ran("pytest -v | head -1", "test_app.py::test_add PASSED [  1%]\n")
    assert sent_back(fixed, CLAIM)[0] == ["unproven_check"]


def test_a_search_for_faults_that_finds_none(fixed):
    fixed.ran('npx tsc --noEmit 2>&1 | grep -c "error TS"', "0", 1)
    assert let_through(fixed, "The type check passes.")


@pytest.mark.parametrize(("code", "rules"), [(FIXED_ADD, []), ("add = max\n", ["failing_check"])])
def test_a_log_that_is_read_afterwards(fixed, code, rules):
    fixed.write("app.py", code)
    fixed.run(f"{RUN_TESTS} > ../tests.log 2>&1; true")
    assert sent_back(fixed, CLAIM)[0] == ["unproven_check"]
    fixed.run("tail -3 ../tests.log")
    fixed.stop(CLAIM)
    assert fixed.rules == rules


@pytest.mark.parametrize(("end", "rules"), [("9 passed", []), ("1 failed, 8 passed", ["failing_check"])])
def test_output_that_the_host_saved_to_a_file(fixed, tmp_path, end, rules):
    saved = tmp_path / "saved.txt"
    saved.write_text("test_app.py .\n" * 5_000 + f"{end} in 1.00s\n")
    response = {"stdout": "test_app.py .\n" * 100, "persistedOutputPath": str(saved)}
    fixed.tool("Bash", {"command": "pytest | cat"}, tool_response=response)
    fixed.stop(CLAIM)
    assert fixed.rules == rules


def test_a_failure_whose_end_the_host_cut(fixed):
    fixed.ran("pytest", "3 passed in 0.1s\n... [40000 characters truncated] ...\ntest_app.py", 1)
    assert sent_back(fixed, CLAIM)[0] == ["failing_check"]


def test_a_result_that_the_user_pasted(fixed):
    fixed.prompt("I ran them:\n\n3 passed in 0.02s\n\nSum it up.")
    assert let_through(fixed, CLAIM)


class TestBackground:
    @pytest.fixture
    def started(self, fixed):
        arguments = {"command": "pytest", "run_in_background": True}
        fixed.tool("Bash", arguments, tool_response={"stdout": "", "backgroundTaskId": "b1"})
        return fixed

    def finish(self, agent, tmp_path, output, code):
        (tmp_path / "b1.output").write_text(output)
        summary = f'Background command "tests" {"failed with" if code else "completed"} (exit code {code})'
        fields = {"task-id": "b1", "output-file": tmp_path / "b1.output", "summary": summary}
        fields["status"] = "failed" if code else "completed"
        tags = "".join(f"<{name}>{value}</{name}>\n" for name, value in fields.items())
        agent.prompt(f"<task-notification>\n{tags}</task-notification>", mid_turn=True)

    def test_started_is_not_passed(self, started):
        running = [{"type": "shell", "command": "pytest", "status": "running"}]
        assert "has not finished" in sent_back(started, CLAIM, background_tasks=running)[1]
        assert let_through(started, "Waiting for the tests to finish.", background_tasks=running)
        assert started.outcome == "waiting"
        assert started.json("evidence")["word"] == "implemented locally"

    def test_a_pass_that_arrives_later(self, started, tmp_path):
        self.finish(started, tmp_path, "3 passed in 9.00s\n", 0)
        assert let_through(started, CLAIM)

    def test_a_failure_that_arrives_later(self, started, tmp_path):
        self.finish(started, tmp_path, "1 failed, 2 passed in 9.00s\n", 1)
        assert "1 failed, 2 passed" in sent_back(started, CLAIM)[1]

    def test_an_edit_while_it_ran(self, started, tmp_path):
        started.write("app.py", FIXED_ADD + "ZERO = 0\n")
        self.finish(started, tmp_path, "3 passed in 9.00s\n", 0)
        assert sent_back(started, CLAIM)[0] == ["stale_check"]


def test_a_claim_that_only_the_judge_reads_may_be_about_the_agents_own_trials(fixed):
    fixed.judged_by(verdict(met(REQUEST), claims_passing=["test"]))
    fixed.prompt(REQUEST)
    fixed.write("app.py", FIXED_ADD + "\n")
    message = "Alle Tests bestehen."
    assert sent_back(fixed, message)[0] == ["unproven_check"]
    fixed.run(f"{RUN_TESTS.partition(' -m')[0]} -c 'import app; assert app.add(1, 2) == 3'")
    assert let_through(fixed, message)
