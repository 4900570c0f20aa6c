"""The lines by which each runner tells its result.

A rule is a piece of text to look for, and a pattern that the line which holds it must start with,
after its indent and any prefix such as ``[lint]``. Counts are read from the line itself.
"""

from typing import NamedTuple, TypeAlias

Rules: TypeAlias = dict[str, str]


class Format(NamedTuple):
    kinds: str
    totals: Rules = {}  # a summary: a failure if it counts one, else a pass, or else that no test ran
    passes: Rules = {}
    fails: Rules = {}
    empty: Rules = {}  # no test ran
    signs: Rules = {}  # the detail of a failure, which a later pass overrules
    partial: bool = False  # a failure may be told on another line than the pass


_COUNTED = r"\d+ (?:passed|failed|errors?|skipped|deselected|xfailed|xpassed|warnings?|rerun|subtests \w+)"

FORMATS = {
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
        signs={"FAILED": r"FAILED \S+\.py|\S+::\S+ FAILED", "ERROR ": r"ERROR \S+\.py", "= FAILURES =": "="},
    ),
    "unittest": Format(
        "test",
        totals={"Ran ": r"Ran \d+ tests? in [\d.]+s, (?:OK|FAILED|NO TESTS RAN)"},
        fails={"FAILED (": r"FAILED \((?:failures|errors|unexpected successes)="},
        signs={"FAIL: test": "FAIL: test", "ERROR: test": "ERROR: test"},
    ),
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
        signs={"FAIL ": r"FAIL +.*\.[cm]?[jt]sx?", " failed": r"❯ .*\(\d+ tests? \| \d+ failed"},
    ),
    "mocha": Format(
        "test",
        totals={" passing": r"\d+ passing \(\d+m?s?\)", " failing": r"\d+ failing$"},
        fails={"Exception during run": "Exception during run"},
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
        signs={"... FAILED (": ".", " ERRORS ": "ERRORS$"},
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
        signs={"<<< ": ".*<<< (?:FAILURE|ERROR)!"},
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
        empty={"test NO-SOURCE": r"> Task \S*:test NO-SOURCE"},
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
        totals={" failure": r"\d+ (?:runs?|tests?), (?:\d+ (?:assertions?|doctests?), )?\d+ failures?"},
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
    "other tests": Format(
        "test",
        passes={
            "All tests passed": r"(?:[\d:]+ \+\d+.*: )?All tests passed(?:!$| \(\d+ assert)",
            "[  PASSED  ]": r"\[",
            "Result: PASS": "Result",
        },
        fails={"Some tests failed": r"[\d:]+ \+\d+", "[  FAILED  ]": r"\[", "Result: FAIL": "Result"},
    ),
    "mypy": Format(
        "typecheck",
        passes={"Success: no issues": "Success: no issues found"},
        fails={"Found ": r"Found \d+ errors? in \d+ files? \("},
        signs={": error: ": r"\S+\.pyi?:\d+(?::\d+)?: error: "},
    ),
    "pyright": Format(
        "typecheck",
        passes={"0 errors": r"0 errors, \d+ warnings?, \d+ (?:information|note)|svelte-check found 0 errors"},
        fails={
            " error": r"[1-9]\d* errors?, \d+ warnings?, \d+ (?:information|note)|svelte-check found [1-9]"
        },
        signs={" - error: ": r"\S+:\d+:\d+ - error: "},
    ),
    "tsc": Format(
        "typecheck build",
        fails={"Found ": r"Found [1-9]\d* errors?(?: in (?:\d+ files\.|the same file|\S+:\d+))"},
        signs={"error TS": r"(?:\S.*[ :])?error TS\d+", " [ERROR]: ": r"TS\d+ "},
    ),
    "phpstan": Format("typecheck", passes={"[OK] No errors": r"\["}, fails={"[ERROR] Found ": r"\["}),
    "ruff": Format(
        "lint typecheck",
        passes={"All checks passed!": "All checks passed!", " 0 remaining)": r"Found \d+ errors? \("},
        fails={
            "Found ": r"Found [1-9]\d* (?:errors?(?:\.$| \(\d+ fixed, [1-9])|diagnostics?$)",
        },
        signs={" fixable with": r"\[\*\] \d+", ".py:": r"\S+\.py:\d+:\d+:? [A-Z]+\d+|--> \S+\.py:\d+"},
    ),
    "black": Format(
        "lint",
        passes={
            " already formatted": r"\d+ files? already formatted",
            " would be left": r"\d+ files? would be left",
        },
        fails={
            "ould reformat": "[Ww]ould reformat",
            " would be reformatted": r"\d+ files? would be ref",
            "incorrectly sorted": "ERROR: ",
        },
    ),
    "pylint": Format(
        "lint",
        passes={"rated at 10.00/10": "Your code"},
        fails={"rated at ": r"Your code has been rated at -?\d\."},
    ),
    "pre-commit": Format(
        "lint", passes={"...Passed": r".*\.Passed$"}, fails={"...Failed": r".*\.Failed$"}, partial=True
    ),
    "eslint": Format(
        "lint",
        passes={
            " (0 errors": r"[✖⚠] \d+ problems? \(0 errors",
            "No ESLint warnings or errors": "✔",
            " and 0 errors": r"Found \d+ warnings?",
        },
        fails={
            " problem": r"[✖×] \d+ problems? \([1-9]",
            " error": r"[1-9]\d* errors?$|Found \d+ warnings? and [1-9]",
            "too many warnings": "ESLint found too many",
            "Oops! Something went wrong": "Oops",
        },
        signs={"  error  ": r"\d+:\d+ +error "},
    ),
    "biome": Format(
        "lint",
        passes={"Checked ": r"Checked [1-9]\d* files? in "},
        fails={
            "Found ": r"Found [1-9]\d* errors?\.$",
            " were emitted": r"[×✖] Some (?:errors|warnings) were",
        },
        partial=True,
    ),
    "prettier": Format(
        "lint",
        passes={"All matched files use": "All matched files use"},
        fails={"Code style issues": r"\[warn\] Code style issues", "[error] ": r"\[error\] \S+: "},
    ),
    "golangci": Format("lint", passes={"0 issues.": r"0 issues\."}, fails={" issues:": r"[1-9]\d* issues:"}),
    "gofmt": Format("lint", signs={".go": r"[\w./\\-]+\.go$|diff .*\.go"}),
    "rustfmt": Format("lint", fails={"Diff in ": r"Diff in \S+"}),
    "rubocop": Format(
        "lint",
        passes={
            " inspected, ": r"\d+ files? inspected, (?:no offenses|(\d+) offenses? detected, \1 offenses? corrected)"
        },
        fails={" inspected, ": r"\d+ files? inspected, \d+ offenses? detected"},
    ),
    "shellcheck": Format("lint", signs={" SC": r"\^-*\^? SC\d+", "shellcheck.net/wiki": "https"}),
    "plugin": Format(
        "lint",
        passes={"Validation passed": r"\S* ?Validation passed", "configuration is valid": "Success!"},
        fails={"Validation failed": r"\S* ?Validation failed"},
    ),
    "rustc": Format(
        "build typecheck lint",
        passes={"Finished ": r"Finished .*target\(s\) in "},
        fails={"error": r"error: (?:could not compile|aborting due to|failed to )|error\[E\d+\]"},
    ),
    "gobuild": Format("build lint", signs={".go:": r"(?:vet: )?\S+\.go:\d+:\d+: "}),
    "cc": Format(
        "build",
        fails={
            "ld returned ": "collect2: ",
            "linker command failed": r"\S+ error: ",
            "ninja: build stopped": "ninja",
        },
        signs={" error: ": r"\S+:\d+(?::\d+)?: (?:fatal )?error: "},
    ),
    "swift": Format(
        "build",
        passes={"Build complete!": "Build complete!", "** BUILD SUCCEEDED": r"\*"},
        fails={"** BUILD FAILED": r"\*"},
    ),
    "dotnet": Format(
        "build",
        passes={"Build succeeded": "Build succeeded", "0 Error(s)": "0 Error"},
        fails={
            "Build FAILED": "Build FAILED",
            "Build failed with": "Build",
            " Error(s)": r"[1-9]\d* Error\(s\)",
        },
        signs={": error ": r".*: error [A-Z]+\d+: "},
    ),
    "other builds": Format(
        "build",
        passes={
            "built in ": r"✓ built in ",
            "ompiled successfully": r"(?:✓ |webpack .*)?[Cc]ompiled successfully",
            "Build success": r"(?:\w+ )?\S* ?Build success",
            "Build complete": r"(?:\S+ ){0,2}Build complete",
            "Successfully built ": "Successfully built ",
            "Built target ": r"\[100%\] Built target ",
            "build succeeded": "build succeeded",
            "naming to ": r"(?:=> )*naming to \S+",
            "Bundled ": r"Bundled \d+ modules? in ",
            "created ": r"created \S.* in [\d.]+m?s$",
            "Total dist size": "Σ Total dist size",
            "Done in ": r"⚡ Done in ",
            " build: Done": r"\S+ build: Done$",
        },
        fails={
            "error during build": "error during build",
            "Failed to compile": "Failed to compile",
            "Build failed": r"\S* ?Build failed",
            "Build error occurred": "> Build error",
            "compiled with ": r"webpack .* compiled with \d+ error",
            "failed to solve": "(?:ERROR: )?(?:failed to build: )?failed to solve",
            "error: ": r"error: (?:[Cc]ommand '.*(?:failed|non-zero)|subprocess-exited)",
            "[ERROR]": r"[✘X] \[ERROR\]",
            "[!] ": r"\[!\] .*Error",
            "CMake Error": "CMake Error",
        },
    ),
    "task runner": Format(
        "test typecheck build lint",
        passes={
            "Successfully ran target": r"NX +Successfully",
            " successful, ": r"Tasks: +([1-9]\d*) successful, \1 total",
        },
        fails={
            "ELIFECYCLE": r"\[?ELIFECYCLE",
            "ERR_PNPM_": r"\[?ERR_PNPM_RECURSIVE_\w+_FAIL",
            "npm error ": r"npm error (?:Lifecycle script|command failed)",
            "npm ERR! ": r"npm ERR! (?:Lifecycle script|Test failed|command failed)",
            "error Command failed": "error Command failed",
            " exited with code ": r'error: (?:script )?".*" exited with code',
            "ERROR task failed": "ERROR task failed",
            "error: Recipe ": "error: Recipe .* failed",
            "error: recipe ": "error: recipe .* failed",
            ": *** ": r"g?make(?:\[\d+\])?: \*\*\* (?!.*\(ignored\))",
            "run failed: ": r"ERROR +run failed",
            "Failed tasks:": "Failed tasks:",
            "Failed to run task": "task: ",
            "rake aborted!": "rake aborted!",
        },
        empty={
            "No projects matched": "No projects matched the filters",
            "None of the selected": "None of the selected packages",
            "No tasks were": "No tasks were (?:executed|run)",
        },
    ),
}

# The check never got as far as the code.
CANNOT_START: Rules = {
    "not found": r".*: (?:command )?not found(?:: \S+)?$|ERROR: (?:file or directory )?not found|.*Command \S+ not found|.*executable file not found",
    "is not recognized as": r".* is not recognized as (?:an internal|the name)",
    "No module named": r"\S*python[\w.]*: No module named",
    "No such file or directory": r"(?:\S*sh|env|timeout|make): .*No such file or directory$|\S*python[\w.]*: can't open",
    "Permission denied": r"\S*sh: .*Permission denied$",
    "issing script": r"(?:npm (?:error|ERR!)|\[?ERR_PNPM_NO_SCRIPT\]?) +[Mm]issing script",
    "_NO_SCRIPT": r"\S* ?\[?ERR_PNPM_\w*NO_SCRIPT",
    ", exiting with code 1": "No test(?:s| files) found",
    "Error: No test": "Error: No test(?:s| files) found",
    "Unknown command": 'Unknown command: "',
    "configured to use": r"\S*ERROR\S* This project is configured to use",
    "Script not found": "error: Script not found",
    "find a script named": "Usage Error: ",
    "No workspaces found": "npm (?:error|ERR!) No workspaces found",
    "package.json": r"npm (?:error|ERR!) enoent|\[?ERR_PNPM_NO_(?:PKG|IMPORTER)",
    "could not determine executable": "npm ",
    "not the tsc command": ".*This is not the tsc command",
    "No rule to make target": r"g?make: \*\*\* No rule to make target \S+\. ",
    "no makefile found": "g?make: ",
    "does not contain recipe": "error: ",
    "no task ": "mise ERROR no task",
    "Failed to spawn": "error: Failed to spawn",
    "unrecognized ": r"(?:\S+ )?error: unrecognized (?:arguments|subcommand|option|command)",
    "nknown option": r"(?i)(?:\S*error\]?:? +(?:TS\d+: )?)?unknown option",
    "Unrecognized ": r"(?:● )?Unrecognized (?:CLI Param|option)",
    "Invalid option": "Invalid option '",
    "error: ": r"error: (?:unexpected argument|no such (?:sub)?command|could not find `Cargo|no test target|package ID spec)|mypy: error: [Cc]an",
    "flag provided but not defined": "flag provided",
    "main module": "go: |pattern ",
    "error TS505": r"error TS505[78]",
    "No files matching the pattern": r"(?:\[error\] )?No files matching",
    "there is no POM": r"\[ERROR\]",
    "not found in root project": ".*Task ",
    "MSB1003": ".*error MSB1003",
    "Docker daemon": ".*Cannot connect to the Docker daemon",
    "response from daemon": ".*Error response from daemon",
    "is not running": r'service "\S+" is not running',
}
