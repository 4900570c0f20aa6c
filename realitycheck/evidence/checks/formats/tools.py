"""What type checkers, linters, compilers and task runners print."""

from realitycheck.evidence.checks.formats.model import Format

TOOL_FORMATS = {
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
        signs={
            " fixable with": r"\[\*\] \d+",
            ".py:": r"\S+\.py:\d+:\d+:? [A-Z]+\d+|--> \S+\.py:\d+",
            "\t[": r"\d+\t[A-Z]+\d+ *\t\[[ *-]\] ",
        },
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
    "gofmt": Format("lint", signs={".go": r"[\w./\\-]+\.go$|diff .*\.go"}, own_only=True),
    "rustfmt": Format("lint", fails={"Diff in ": r"Diff in \S+"}),
    "rubocop": Format(
        "lint",
        passes={
            " inspected, ": r"\d+ files? inspected, (?:no offenses|(\d+) \w+ detected, \1 \w+ corrected)"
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
    "cargo-errors": Format("build typecheck lint", signs={"error: ": "error: "}, own_only=True),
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
            "prerendered as static": r"○ +\(Static\)",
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
    "dart": Format("lint", passes={"No issues found!": "No issues found!"}),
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
            "heap out of memory": "FATAL ERROR: ",
        },
        empty={
            "No projects matched": "No projects matched the filters",
            "None of the selected": "None of the selected packages",
            "No tasks were": "No tasks were (?:executed|run)",
        },
    ),
}
