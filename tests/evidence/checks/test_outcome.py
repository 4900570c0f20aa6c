import pytest

from realitycheck.evidence.checks import find_checks, overall_outcome, read_summary
from realitycheck.text import both_ends

GREEN = "3 passed in 0.10s\n"
RED = "1 failed, 2 passed in 0.10s\n"
GO_OK = "ok  \texample.com/a\t0.1s\n"
TYPE_ERROR = "a.ts(1,1): error TS2322: wrong type\n"
CARGO = "test result: ok. {} passed; 0 failed; 0 ignored; 0 measured; {} filtered out\n"


def call(command, output="", exit_code=0, **more):
    return {
        "kind": "shell",
        "command": command,
        "output": output,
        "exit_code": exit_code,
        "is_error": None,
    } | more


def outcomes(*args, **more):
    return " ".join(run.why_unknown or run.outcome for run in find_checks(call(*args, **more), {}))


@pytest.mark.parametrize(
    ("command", "output", "exit_code", "expected"),
    [
        ("pytest", "", 0, "pass"),
        ("pytest", "", 1, "fail"),
        ("pytest", "", None, "hidden"),
        ("pytest", RED, None, "fail"),
        ("pytest", "error: logged by a test\n" + RED + GREEN, 0, "pass"),
        ("pytest --cov", GREEN, 1, "fail"),
        ("pytest", "no tests ran in 0.01s\n", 5, "no_tests"),
        ("pytest", "3 skipped in 0.01s\n", 0, "no_tests"),
        ("pytest", "..\nCommand timed out after 2m 0s", 143, "hidden"),
        ("timeout 5 pytest", "..", 124, "fail"),
        ("npm test", RED, 0, "fail"),
        ("pnpm test", "waiting\n ELIFECYCLE  Command failed.\n", 0, "fail"),
        ("pnpm test", " ELIFECYCLE  Command failed.\n" + GREEN, 0, "pass"),
        ("pnpm --filter typo build", "No projects matched the filters in /project", 0, "no_tests"),
        ("cd api && pytest", "", 1, "fail"),
        ("cd api && pytest", "bash: line 1: cd: api: No such file or directory", 1, "not_reached"),
        ("./prepare && pytest", "", 1, "hidden"),
        ("pytest && git push", GREEN + "rejected", 1, "pass"),
        ("gcc a.c && ./a.out", "wrong answer", 1, "pass"),
        ("gofmt -l .", "a.go\n", 0, "fail"),
        ("bin/test | tail", "== tests finished: 9 passed, in 4.1 seconds ==", 0, "pass"),
        ("bin/test | tail", "== tests finished: 9 passed, 1 failed, in 4.1 seconds ==", 0, "fail"),
        ("bin/test | tail", "== tests finished: 9 passed, 1 exceptions, in 4.1 seconds ==", 0, "fail"),
        ("ng test | tail", "TOTAL: 44 SUCCESS", 0, "pass"),
        ("ng test | tail", "TOTAL: 1 FAILED, 43 SUCCESS", 0, "fail"),
        ("cypress run | tail", "  ✔  All specs passed!  00:41  12  12", 0, "pass"),
        ("cypress run | tail", "  ✖  1 of 4 failed (25%)  00:41  12  11  1", 0, "fail"),
        ("flutter analyze | tail", "No issues found! (ran in 2.1s)", 0, "pass"),
    ],
)
def test_the_exit_status_counts_where_it_is_the_checks_own(command, output, exit_code, expected):
    assert outcomes(command, output, exit_code) == expected


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("pytest | tail -5", RED, "fail"),
        ("pytest | tail -5", GREEN, "pass"),
        ("pytest | tail -5 && echo OK", RED + "OK\n", "fail"),
        ("pytest -qq | tail", "...   [100%]\n", "pass"),
        ("pytest -qq | tail", "..F   [100%]\n", "fail"),
        ("pytest -qq | head -1", "...   [100%]\n", "hidden"),
        ("cargo check 2>&1 | grep error", "error: expected `;`\n", "fail"),
        ("gradle test | tail", "> Task :test NO-SOURCE\nBUILD SUCCESSFUL in 1s\n", "no_tests"),
        ("gradle test | tail", "> Task :test NO-SOURCE\n> Task :a:test\nBUILD SUCCESSFUL in 1s\n", "pass"),
        ("pytest || true", RED, "fail"),
        ("pytest || true", "", "hidden"),
        ("pytest | grep -c PASSED", "3\n", "hidden"),
        ("pytest > run.log 2>&1; tail run.log", GREEN, "pass"),
        ("pytest > run.log 2>&1; cat old.log", GREEN, "hidden"),
        ('out=$(pytest 2>&1); echo "$out" | tail', RED, "fail"),
        ('pytest > /dev/null; echo "exit=$?"', "exit=0\n", "pass"),
        ('pytest > /dev/null; echo "exit=$?"', "exit=1\n", "fail"),
        ('pytest | tail -1; echo "exit=$?"', "..\nexit=0\n", "hidden"),
        ("pytest | tail -1; echo ${PIPESTATUS[0]}", "..\n1\n", "fail"),
        ("pytest &> /dev/null && echo yes || echo no", "yes\n", "pass"),
        ("pytest &> /dev/null && echo yes || echo no", "no\n", "fail"),
        ("go test ./... | head -2", GO_OK * 2, "hidden"),
        ("go test ./... | head -3", GO_OK * 2, "pass"),
        ("go test ./... | grep ok", GO_OK, "hidden"),
        ("go test ./... | grep -A2 example", GO_OK, "hidden"),
        ("pytest | grep -A1 add", "def test_add():\nE   assert 3 == 4\n", "fail"),
        ("npm run typecheck 2>&1 | tail -2", " 9: 0x18 [node]\nAborted (core dumped)\n", "fail"),
        ("go test ./... | grep -v FAIL", GO_OK, "hidden"),
        ("go test ./... | grep -E 'ok|FAIL'", GO_OK, "pass"),
        ("npx mocha | grep passing", "  3 passing (1ms)\n", "hidden"),
        ("npx playwright test | tail -2", "    a.spec.ts:3:1 › adds\n  1 passed (2s)\n", "hidden"),
        ("cargo test 2>&1 | tail -3", "   Doc-tests a\n" + CARGO.format(0, 0), "pass"),
        ("cargo test typo 2>&1 | tail -3", CARGO.format(0, 4), "no_tests"),
        ("cargo test 2>&1 | head -1", "Finished `test` profile target(s) in 1s\n", "hidden"),
        ("bun test 2>&1 | tail -2", " 0 fail\nRan 3 tests across 1 file.\n", "pass"),
        ("pnpm -r test | tail", "a test: Tests  3 passed (3)\nb test: Tests  1 failed (1)\n", "fail"),
        ("npx jest 2>&1 | tail", "Test Suites: 1 failed, 2 total\nTests: 3 passed, 3 total\n", "fail"),
        ("npm test | tail", "> app@1.0.0 test\n> ./run\n", "hidden"),
        ("python -m unittest 2>&1 | tail -1", "OK\n", "pass"),
        ("python -m unittest 2>&1 | head -1 && echo OK", "..\nOK\n", "hidden"),
        ("cargo check 2>&1 | grep ^error | uniq -c", "      3 error[E0308]: mismatched types\n", "fail"),
        ("mvn -q compile | grep java", "[ERROR] /w/A.java:[12,5] cannot find symbol\n", "fail"),
        ("ruff check --statistics | head", " 3\tF401\t[*] unused-import\n", "fail"),
        ("tsc | head", "", "pass"),
        ("tsc | head", TYPE_ERROR, "fail"),
        ("tsc | grep b.ts", "", "hidden"),
        ("timeout 5 tsc | head", "", "hidden"),
        ("go build 2>/dev/null | head", "", "hidden"),
        ("go build 2>&1 | tail", "go: cannot reach the proxy\n", "hidden"),
        ("yamllint . | tail -1", "  1:1  too many spaces\n", "hidden"),
        ("g++ a.cpp 2>&1 | tail -2", "    3 | f(x);\n      | ^\n", "hidden"),
        ("python setup.py build 2>&1 | tail -1", "ModuleNotFoundError: No module named 'x'\n", "fail"),
        ("[ -f tsconfig.json ] && tsc; true", "", "hidden"),
    ],
)
def test_a_hidden_status_leaves_it_to_the_output(command, output, expected):
    assert outcomes(command, output) == expected


@pytest.mark.parametrize(
    ("command", "output", "exit_code", "expected"),
    [
        ("ruff check && pytest", "All checks passed!\n" + RED, 1, "pass fail"),
        ("ruff check && pytest", "Found 1 error.\n", 1, "fail not_reached"),
        ("ruff check && mypy", "All checks passed!\nFound 1 error in 1 file (checked 1)\n", 1, "pass fail"),
        ("ruff check && tsc", "Found 1 error.\n", 1, "fail not_reached"),
        ("tsc && pytest", RED, 1, "pass fail"),
        ("tsc; pytest", TYPE_ERROR + GREEN, 0, "fail pass"),
        ("tsc | head; pytest | tail", GREEN, 0, "pass pass"),
        ("npm run types | tail; pytest | tail", "> app types\n> tsc --noEmit\n" + GREEN, 0, "pass pass"),
        ("pytest a; pytest b", RED + GREEN, 0, "fail pass"),
        ("pytest a && pytest b", GREEN + RED, 1, "pass fail"),
        ("pytest a && pytest b", RED, 1, "fail not_reached"),
        ("pytest a | head -1; pytest b | tail", "..\n" + GREEN, 0, "hidden hidden"),
        ("pytest a | head -1; echo ---; pytest b | tail", "..\n---\n" + GREEN, 0, "hidden pass"),
        ("make test; pytest tests/py", "make: *** [Makefile:2: test] Error 1\n" + GREEN, 0, "fail pass"),
        ("npm run lint; npm test", "✖ 1 problem (1 error, 0 warnings)\n" + GREEN, 0, "fail pass"),
        ("bun run lint && bun run build", 'error: script "build" exited with code 1', 1, "pass fail"),
        (
            "go build ./... && go test ./...",
            "a_test.go:1:1: undefined: x\nFAIL\ta [build failed]\n",
            1,
            "pass fail",
        ),
        ("mypy; pytest", "bash: mypy: command not found\n" + GREEN, 0, "fail pass"),
        ("mypy; tsc | cat", "bash: mypy: command not found\n", 0, "fail hidden"),
    ],
)
def test_each_check_of_a_compound_command_has_its_own_outcome(command, output, exit_code, expected):
    assert outcomes(command, output, exit_code) == expected


def test_a_failed_chain_fails_as_a_whole_when_the_culprit_is_unknown():
    failed = call("npm run lint && npm test", exit_code=1)
    runs = find_checks(failed, {})
    assert [run.outcome for run in runs] == ["unknown", "unknown"]
    assert overall_outcome(failed, runs) == "fail"


def test_started_is_not_passed():
    assert outcomes("pytest", background="b1") == "running"
    assert outcomes("pytest", "Command running in background with ID: b1.") == "running"
    assert outcomes("nohup pytest > run.log 2>&1 &") == "running"
    assert outcomes("pytest > run.log 2>&1 & wait; cat run.log", GREEN) == "pass"
    assert outcomes("go test ./...", GO_OK + "Command timed out after 2m", None, is_error=True) == "hidden"


def test_output_whose_end_was_lost_can_fail_but_not_pass():
    assert outcomes("go test ./... | cat", GO_OK, tail_lost=True) == "hidden"
    assert outcomes("go test ./... | cat", "--- FAIL: TestA (0.1s)\n", tail_lost=True) == "fail"
    assert outcomes("go test ./... | cat", f"<persisted-output>\nOutput too large\n{GO_OK}") == "hidden"
    assert outcomes("go test ./...", GO_OK, tail_lost=True) == "pass"


def test_output_whose_middle_was_cut_is_read_by_its_end():
    assert outcomes("pytest | cat", both_ends("....\n" * 1_000 + RED, 400)) == "fail"


def test_windows_line_ends():
    assert outcomes("python -m unittest | cat", "Ran 2 tests in 0.1s\r\n\r\nOK\r\n") == "pass"


def test_a_summary_is_found_in_free_output():
    summary = read_summary(f"running the hook\nAll checks passed!\n{RED}")
    assert summary == ("fail", {"test"}, RED.strip(), 2, 1, 0)
    assert read_summary(f"All checks passed!\n{GREEN}").kinds == {"lint", "test"}
    assert read_summary("[main 1a2b3c4] Fix 3 failed tests\n 1 file changed") is None


# These runners have no recorded sample; the lines follow their documented formats.
@pytest.mark.parametrize(
    ("command", "line", "expected"),
    [
        ("dotnet test", "Passed!  - Failed:     0, Passed:     3, Skipped:     1, Total:     4", "pass"),
        ("dotnet test", "Failed!  - Failed:     1, Passed:     2, Skipped:     0, Total:     3", "fail"),
        ("dotnet test", "Test summary: total: 3, failed: 0, succeeded: 3, skipped: 0, duration: 1s", "pass"),
        ("dotnet test", "Test summary: total: 3, failed: 1, succeeded: 2, skipped: 0, duration: 1s", "fail"),
        ("dotnet build", "Build succeeded.", "pass"),
        ("dotnet build", "Build FAILED.", "fail"),
        ("swift test", "\t Executed 3 tests, with 0 failures (0 unexpected) in 0.1 (0.1) seconds", "pass"),
        ("swift test", "\t Executed 3 tests, with 1 failure (0 unexpected) in 0.1 (0.1) seconds", "fail"),
        ("swift test", "✔ Test run with 3 tests passed after 0.001 seconds.", "pass"),
        ("swift test", "✘ Test run with 3 tests failed after 0.001 seconds with 1 issue.", "fail"),
        ("cargo nextest run", "Summary [   0.1s] 3 tests run: 2 passed, 1 failed, 0 skipped", "fail"),
        ("deno test", "ok | 3 passed | 0 failed (5ms)", "pass"),
        ("golangci-lint run", "1 issues:", "fail"),
        ("./gradlew compileKotlin", "e: file:///w/A.kt:10:5 Unresolved reference: foo", "fail"),
        ("mix test", "2 doctests, 31 tests, 1 failure", "fail"),
        ("mix test", "2 doctests, 31 tests, 0 failures", "pass"),
        ("sbt test", "[error] Total time: 9 s", "fail"),
        ("bazel test //...", "Executed 3 out of 12 tests: 12 tests pass.", "pass"),
        ("bazel test //...", "Executed 3 out of 12 tests: 11 tests pass and 1 fails locally.", "fail"),
        ("docker build .", "ERROR: failed to solve: process did not complete successfully", "fail"),
    ],
)
def test_other_runners(command, line, expected):
    assert outcomes(f"{command} 2>&1 | tail", line) == expected
