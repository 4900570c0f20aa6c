"""What test runners print."""

from realitycheck.evidence.checks.formats.model import Format

_COUNTED = r"\d+ (?:passed|failed|errors?|skipped|deselected|xfailed|xpassed|warnings?|rerun|subtests \w+)"

TEST_FORMATS = {
    "pytest": Format(
        "test",
        totals=dict.fromkeys(
            (" passed", " failed", " error", " skipped", " deselected", " xfailed"),
            rf"=* ?{_COUNTED}(?:, {_COUNTED})* in [\d.]+ ?s",
        ),
        fails={
            "during collection": r"!+ Interrupted: \d+ errors? during collection",
            "Required test coverage": r"(?:FAIL|ERROR:) Required test coverage",
            "while loading conftest": r"ImportError while loading conftest",
        },
        empty={"no tests ran": r"=* ?no tests ran", "collected 0 items": r"collected 0 items$"},
        signs={
            "FAILED": r"FAILED \S+\.py|\S+::\S+ FAILED",
            "ERROR ": r"ERROR \S+\.py",
            "= FAILURES =": "=",
            "E   ": r"E +(?:assert |\w+Error)",
        },
    ),
    "pytest-dots": Format(  # all that -qq prints when every test passes
        "test",
        passes={"[100%]": r"[sx]*\.[.sx]* +\[100%\]$"},
        fails={"%]": r"[.sx]*[FE][.sxFE]* +\[ *\d+%\]$"},
        unless=r" (?:passed|failed|warnings?|skipped|deselected|errors?|xfailed) in \d",
        partial=True,
    ),
    "unittest": Format(
        "test",
        totals={"Ran ": r"Ran \d+ tests? in [\d.]+s, (?:OK|FAILED|NO TESTS RAN)"},
        fails={"FAILED (": r"FAILED \((?:failures|errors|unexpected successes)="},
        signs={"FAIL: test": "FAIL: test", "ERROR: test": "ERROR: test"},
    ),
    "unittest-end": Format("test", passes={"OK": r"OK(?: \(skipped=\d+\))?$"}, own_only=True),
    "doctest": Format("test", passes={"Test passed.": "Test passed"}, fails={"***Test Failed***": r"\*"}),
    "tox": Format(
        "test lint typecheck build",
        passes={
            "congratulations :)": "congratulations",
            "was successful": r"nox > Session \S+ was successful",
        },
        fails={
            "evaluation failed :(": "evaluation failed",
            ": FAIL code": r"\S+: FAIL code",
            "nox > ": r"nox > (?:Session \S+ failed|\* \S+: failed)",
        },
    ),
    "jest": Format(
        "test",
        totals={"Tests:": r"Tests: +(?:\d+ \w+, )*\d+ total"},
        fails={"Test Suites:": r"Test Suites: +\d+ failed", "coverage threshold": r"Jest: .* not met"},
        empty={"No tests found": "No tests found"},
        signs={
            "FAIL ": r"FAIL +\S+\.[cm]?[jt]sx?",
            "● ": r"● (?:Test suite failed to run|.* › )",
            "✕ ": "✕ ",
        },
    ),
    "vitest": Format(
        "test",
        totals={"Tests  ": r"Tests +\d+ (?:passed|failed|skipped|todo).*\(\d+\)"},
        fails={
            "Test Files ": r"Test Files +\d+ failed",
            "Errors ": r"(?:Type )?Errors +\d+ (?:errors?|failed)",
            "⎯ ": r"⎯+ (?:Failed (?:Tests|Suites)|Unhandled Errors?|Startup Error)",
            "does not meet": r"ERROR: Coverage for ",
        },
        empty={"No test files found": "No test files found", "no tests": "Tests +no tests"},
        signs={
            "FAIL ": r"FAIL +.*\.[cm]?[jt]sx?",
            "× ": "× ",
            "AssertionError": "AssertionError",
            " failed": r"❯ .*\(\d+ tests? \| \d+ failed",
        },
    ),
    "mocha": Format(
        "test",
        totals={" passing": r"\d+ passing \(\d+m?s?\)", " failing": r"\d+ failing$"},
        fails={"Exception during run": "Exception during run"},
        signs={"AssertionError": "AssertionError"},
        partial=True,
    ),
    "node": Format(
        "test",
        totals={" pass ": r"[#ℹ] pass \d+, [#ℹ] fail \d+", " fail ": r"[#ℹ] fail [1-9]"},
        passes={" fail 0": "[#ℹ] fail 0"},
        fails={" cancelled ": r"[#ℹ] cancelled [1-9]", "failing tests:": "✖ failing tests:"},
        signs={"not ok ": r"not ok \d+ (?!.*# (?i:todo|skip))"},
    ),
    "bun": Format(
        "test",
        totals={
            " pass, ": r"\d+ pass(?:, \d+ (?:skip|todo|filtered out))*, \d+ fail",
            " fail": r"[1-9]\d* fail$",
        },
        passes={"0 fail": "0 fail$"},
        fails={"Unhandled error between": "# Unhandled error between tests"},
        empty={"did not match any test": "The following filters", "No tests found!": "No tests found!"},
        signs={"(fail) ": r"\(fail\) "},
    ),
    "ava": Format(
        "test",
        totals={" passed": r"\d+ tests? passed$", " failed": r"\d+ (?:tests?|hooks?) failed$"},
        fails={
            " uncaught exception": r"\d+ uncaught",
            " unhandled rejection": r"\d+ unhandled",
            "Timed out while": "✘",
        },
        empty={"find any": r"[✘⚠] Couldn.t find any"},
        signs={"✘ [fail]": "✘"},
        partial=True,
    ),
    "playwright": Format(
        "test",
        totals={" passed (": r"\d+ passed \([\d.]+m?[sh]?\)$", " failed": r"\d+ failed$"},
        fails={" interrupted": r"\d+ interrupted$", " did not run": r"\d+ did not run$"},
        partial=True,
    ),
    "deno": Format(
        "test",
        totals={" passed": r"(?:ok|FAILED) \| \d+ passed"},
        fails={
            "Found ": r"Found [1-9]\d* errors\.$",
            "error: T": r"error: (?:Test failed|Type checking failed)",
        },
        empty={"No test modules found": "error: No test modules"},
        signs={"... FAILED (": ".", " ERRORS ": "ERRORS$", " FAILURES ": "FAILURES$"},
    ),
    "go": Format(
        "test",
        passes={
            "ok  ": r"ok\s+\S+\s+(?:[\d.]+s|\(cached\))(?!.*no tests to run)",
            "DONE ": r"DONE [1-9]\d* tests(?:, \d+ skipped)? in",
        },
        fails={
            "FAIL": r"FAIL$|FAIL\s+\S+\s+(?:[\d.]+s|\[(?:build|setup) failed\])|--- FAIL: ",
            "DONE ": r"DONE \d+ tests.* \d+ (?:failure|error)",
            '"Action":"fail"': "{",
        },
        empty={"[no test": r"(?:\?|ok)\s"},
        signs={"panic: ": "panic: "},
        partial=True,
    ),
    "cargo": Format(
        "test",
        totals={"test result: ": r"test result: (?:ok|FAILED)\. "},
        fails={"error: ": r"error: (?:(?:doc)?test failed|\d+ targets? failed)", "... FAILED": r"test \S+"},
        signs={" panicked at ": "thread "},
        partial=True,
    ),
    "nextest": Format("test", totals={"Summary [": r"Summary \[.*\] +[\d/]+ tests? run"}),
    "maven": Format(
        "test build lint",
        totals={"Tests run: ": r"Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+$"},
        passes={"BUILD SUCCESS": "BUILD SUCCESS$"},
        fails={
            "BUILD FAILURE": "BUILD FAILURE",
            "[ERROR] ": r"\[ERROR\] (?:Failed to execute|COMPILATION|.*\[Help 1\])",
        },
        empty={"No tests to run": "No tests to run", "Tests are skipped": "Tests are skipped"},
        signs={"<<< ": ".*<<< (?:FAILURE|ERROR)!", ":[": r"\[ERROR\] \S+\.\w+:\[\d+,\d+\]"},
    ),
    "gradle": Format(
        "test build lint",
        totals={" completed, ": r"\d+ tests? completed, \d+ failed"},
        passes={"BUILD SUCCESSFUL": "BUILD SUCCESSFUL"},
        fails={
            "BUILD FAILED": "BUILD FAILED",
            "FAILURE: Build": "FAILURE: Build",
            " FAILED": r"> Task \S+ FAILED",
        },
        signs={" FAILED": r"\S.* > .* FAILED$", ".kt": r"e: \S+\.kts?:", ".java:": r"\S+:\d+: error: "},
    ),
    "gradle-empty": Format(
        "test",
        empty={"test NO-SOURCE": r":test NO-SOURCE|> Task \S*:test NO-SOURCE"},
        unless=r"(?m):test(?: UP-TO-DATE| FROM-CACHE| FAILED)?$",
    ),
    "vstest": Format(
        "test",
        totals={"!  - ": r"(?:Passed|Failed)! +- ", "Test summary: ": "Test summary: "},
        passes={"Test Run Successful": "Test Run Successful"},
        fails={"Test Run ": "Test Run (?:Failed|Aborted)"},
        empty={"No test ": "No test (?:is available|matches)"},
        partial=True,
    ),
    "xctest": Format(
        "test",
        totals={"Executed ": r"Executed \d+ tests?, with "},
        passes={"Test run with ": r"\S* ?Test run with [1-9].* passed", "** TEST SUCCEEDED": r"\*"},
        fails={"Test run with ": r"\S* ?Test run with .* failed", "** TEST FAILED": r"\*"},
    ),
    "rspec": Format(
        "test",
        totals=dict.fromkeys((" example", " spec"), r"\d+ (?:examples?|specs?), \d+ failures?"),
        signs={"rspec ./": "rspec "},
    ),
    "minitest": Format(
        "test",
        totals={" failure": r"(?:\d+ (?:runs?|tests?|assertions?|doctests?|propert\w+), )+\d+ failures?"},
    ),
    "phpunit": Format(
        "test",
        totals={
            "OK (": r"OK \(\d+ tests?",
            "Tests: ": r"Tests: +\d+(?:, Assertions| (?:passed|failed).*assertion)",
        },
        fails={"FAILURES!": "FAILURES!", "ERRORS!": "ERRORS!"},
        empty={"No tests executed": "No tests executed"},
    ),
    "ctest": Format(
        "test",
        totals={"% tests passed": r"\d+% tests passed"},
        fails={"Errors while running CTest": "Errors", "The following tests FAILED": "The"},
        empty={"No tests were found": "No tests were found"},
    ),
    "sbt": Format(
        "test build",
        totals={"Tests: succeeded": r"Tests: succeeded \d+, failed \d+"},
        passes={"[success] ": r"\[success\] Total time"},
        fails={"[error] ": r"\[error\] Total time"},
    ),
    "bazel": Format(
        "test",
        passes={"Executed ": r"Executed \d+ out of \d+ tests?: \d+ tests? pass(?:es)?\.$"},
        fails={"Executed ": r"Executed \d+ out of \d+ tests?: .*\d+ fails?\b"},
    ),
    "sympy": Format(
        "test",
        totals={"tests finished: ": r"=* ?tests finished: \d+ passed(?!.*exceptions)"},
        fails={"DO *NOT* COMMIT": "DO ", " exceptions": r"=* ?tests finished: "},
        partial=True,
    ),
    "karma": Format(
        "test",
        passes={"TOTAL: ": r"TOTAL: [1-9]\d* SUCCESS$"},
        fails={"TOTAL: ": r"TOTAL: \d+ FAILED", " FAILED)": r".*Executed \d+ of \d+ \(\d+ FAILED\)"},
    ),
    "cypress": Format(
        "test",
        passes={"All specs passed!": "✔ +All specs passed!"},
        fails={" failed (": r"✖ +\d+ of \d+ failed \("},
    ),
    "other tests": Format(
        "test",
        passes={
            "All tests passed": r"(?:[\d:]+ \+\d+.*: )?All tests passed(?:!$| \(\d+ assert)",
            "[  PASSED  ]": r"\[",
            "Result: PASS": "Result",
        },
        fails={"Some tests failed": r"[\d:]+ \+\d+", "[  FAILED  ]": r"\[", "Result: FAIL": "Result"},
    ),
}
