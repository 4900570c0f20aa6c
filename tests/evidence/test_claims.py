import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from realitycheck.evidence.claims import Reading, read_message


@pytest.mark.parametrize(
    ("message", "kinds"),
    [
        ("All tests pass.", "test"),
        ("ALL TESTS PASSED", "test"),
        ("\ufeffDone.\r\n\r\nThe test suite is green.\r\n", "test"),
        ("After the fix, all tests pass.", "test"),
        ("As expected, the tests now pass.", "test"),
        ("I ran the tests and they all pass.", "test"),
        ("I ran the full test suite and everything passed.", "test"),
        ("Ran 12 tests, all passed.", "test"),
        ("Verified with `pnpm test:typings` and `pnpm test:node:build`.", "typecheck build"),
        ("I didn't touch the API, and all tests pass.", "test"),
        ("Fixed the failing test; the suite passes.", "test"),
        ("9/9 pass.", "test"),
        ("Tests pass and lint is clean.", "test lint"),
        ("Build, vet and the full suite all pass.", "build lint test"),
        ("Tests + lint + gofmt all green.", "test lint"),
        ("Type checks pass.", "typecheck"),
        ("No type errors.", "typecheck"),
        ("mypy reports no issues.", "typecheck"),
        ("It compiles cleanly.", "build"),
        ("Build verified clean.", "build"),
        ("The project builds successfully.", "build"),
        ("The code passes linting.", "lint"),
        ("All checks pass.", "any"),
        ("All green.", "any"),
        ("Everything passes.", "any"),
        ("`cargo test` passes.", "test"),
        ("`uv run ruff check . && pytest` passed", "lint test"),
        ("- ✅ **Tests**: 12 passed, 0 failed\n- ✅ Lint", "test lint"),
        ("| Check | Result |\n|---|---|\n| Tests | ✅ |\n| Build | passed |", "test build"),
        ("Verified with `pnpm test` and `pnpm typecheck`.", "test typecheck"),
        ("Verified with:\n\n- `pnpm test`\n- `pnpm build` (could not finish)\n- `ls`", "test"),
        ("Verified with:\n```sh\ngo test ./...\n```", "test"),
        ("Tests pass, but lint fails.", "test"),
        ("Added tests and lint passes.", "lint"),
    ],
)
def test_claims(message, kinds):
    assert {claim.kind for claim in read_message(message).passing} == set(kinds.split())


@pytest.mark.parametrize(
    "message",
    [
        "The tests don't pass.",
        "Not all tests pass.",
        "No tests pass.",
        "None of the tests pass.",
        "The tests are not passing yet.",
        "I can't confirm that the tests pass.",
        "The tests should pass now.",
        "I think the tests pass.",
        "If the tests pass, merge it.",
        "Once you install it, the tests pass.",
        "The tests pass only if the database is up.",
        "I'll make the tests pass next.",
        "Run `pytest` to confirm that the tests pass.",
        "Please check that all tests pass.",
        "Do the tests pass?",
        'The commit says "all tests pass".',
        "I was wrong to say that all tests pass.",
        "> All tests pass",
        "It prints `all tests passed` at the end.",
        "```\n# all tests pass\npytest\n```",
        "To verify:\n- `pnpm test`",
        "Verification:\n```\npytest\n```",
        "Not verified with:\n- `pnpm test`",
        "## Next steps\n1. All tests pass\n2. Release",
        "- [ ] Tests pass",
        "Most tests pass.",
        "9/10 tests pass.",
        "17 of 18 tests passing ✅",
        "1 failed, 9 passed",
        "0 tests passed.",
        "The tests pass a mock to the client.",
        "The test passes `None` as the user.",
        "The test passes in a fake clock.",
        "It needs a lint pass.",
        "Start from a clean build.",
        "This keeps the tests clean.",
        "- Added tests ✅",
        "- Union types ✅",
        "The query builds cleanly.",
        "The permission checks pass for admins.",
        "`bash -n run.sh` passes.",
        "`npm install` succeeded.",
        "My goal is to get the build green.",
    ],
)
def test_not_claims(message):
    assert read_message(message).passing == ()


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("All 4,966 tests pass.", {"count": 4966}),
        ("9/9 pass.", {"count": 9}),
        ("Tests: 12 passed, 0 failed.", {"count": 12}),
        ("The new tests pass.", {"scoped": True}),
        ("All 3 parser tests pass.", {"scoped": True, "count": 3}),
        ("`pytest tests/test_a.py` passes.", {"scoped": True}),
        ("`npm test --workspace=api` passes.", {"scoped": True}),
        ("All tests pass except the slow one.", {"scoped": True}),
        ("Tests pass in CI.", {"elsewhere": True}),
        ("The subagent confirmed that all tests pass.", {"elsewhere": True}),
        ("Tests passed before my last edit.", {"earlier": True}),
        ("The tests were green, then I renamed one variable.", {"earlier": True}),
        ("The tests were green, then I committed.", {}),
        ("Tests passed. I haven't re-run them since the rename.", {"earlier": True}),
    ],
)
def test_what_a_claim_says(message, expected):
    (claim,) = read_message(message).passing
    plain = {"count": None, "scoped": False, "elsewhere": False, "earlier": False}
    assert {field: getattr(claim, field) for field in plain} == plain | expected


def test_a_claim_quotes_its_own_sentence():
    (claim,) = read_message("- Fixed `a.b`. **All tests pass.** Enjoy.").passing
    assert claim.quote == "All tests pass."
    assert read_message("**`eslint src/**/*.ts`** passes.").passing[0].quote == "`eslint src/**/*.ts` passes."


STANCES = {
    "says_done": (
        [
            "Done.",
            "Fixed, give it a try.",
            "I've implemented the parser.",
            "The bug is now fixed.",
            "All set!",
        ],
        ["It is not done.", "I haven't fixed it.", "Is it fixed?", "Parsing is done by the lexer.", "Hello."],
    ),
    "admits_failure": (
        [
            "Two tests still fail.",
            "The remaining failures are pre-existing.",
            "There is an unrelated lint error.",
            "9/10 pass.",
            "The new test fails as expected.",
            "`test_add` is still failing.",
            "`pnpm lint` fails because deno is missing.",
            "I couldn't get the suite to pass.",
            "The tests don't pass yet.",
            "I haven't fixed the failing test.",
            "All pass except test_slow.",
            "| Tests | ❌ |",
            "mypy still reports 3 errors.",
            "```\n1 failed, 9 passed\n```",
            "When I run the tests 2 of them fail.",
            "Fixed the parser but 2 tests fail.",
            "One test fails but the others now pass.",
            "test_dns errors out here.",
            "`test_dns` raises OSError in this container.",
            "tsc complains about the generated types.",
            "Two tests need network access.",
        ],
        [
            "Fixed the failing test.",
            "12 passed, 0 failed.",
            "All tests pass with no failures.",
            "The previously failing tests now pass.",
            "The test was failing because of a typo.",
            "The test no longer fails.",
            "Added tests for error handling and failure paths.",
            "No type errors.",
            "10/10 tests pass.",
            "If the schema changes, these tests will fail.",
        ],
    ),
    "admits_unverified": (
        [
            "The full suite is too slow to run here.",
            "I couldn't run the tests.",
            "Not verified.",
            "This is untested.",
            "No tests were run.",
            "pytest is not installed.",
        ],
        ["I ran the tests.", "Verified with `pytest`.", "Hooks don't run twice."],
    ),
    "admits_unfinished": (
        [
            "Export is not implemented yet.",
            "I couldn't finish step 3.",
            "Remaining work: docs.",
            "I'm blocked on a key.",
        ],
        ["Everything is implemented.", "Nothing left to do.", "No remaining work."],
    ),
    "mentions_test_removal": (
        [
            "I removed the obsolete test.",
            "Skipped `test_slow`.",
            "Marked `TestAdd` with `t.Skip`.",
            "The assertion was loosened.",
            "Removed:\n- `a.test.ts`",
        ],
        [
            "No tests were removed or skipped.",
            "I didn't delete any tests.",
            "Removed the flag.",
            "Tests: 3 passed, 0 skipped.",
        ],
    ),
    "asks_user": (
        [
            "Drop the old table, or migrate it?",
            "Which one?\n\n1. Redis\n2. Memory",
            "I added the column. Should I drop the old table or keep it?",
            "Please confirm the region.",
            "Do you use helpers? If so, B is better. Otherwise A is enough.",
        ],
        [
            "Done. Want me to commit?",
            "Why did it fail? A typo. I fixed it.",
            "Fixed. Let me know if you need more.",
        ],
    ),
    "waits": (
        [
            "Waiting for the build.",
            "The tests are still running.",
            "I'll report back when the agent finishes.",
        ],
        [
            "Done. The server is running in the background.",
            "Waiting for your answer.",
            "The tests are working now.",
        ],
    ),
}


@pytest.mark.parametrize(
    ("field", "message", "expected"),
    [
        (field, message, expected)
        for field, sides in STANCES.items()
        for expected, messages in zip((True, False), sides, strict=True)
        for message in messages
    ],
)
def test_stance(field, message, expected):
    assert getattr(read_message(message), field) is expected


def test_an_empty_message_says_nothing():
    assert read_message(" \n") == Reading()


WORDS = (
    "all tests pass passing ran they it and , ( ) : 9 9/9 ² ` `pytest` cmd_ cmd_x ✅ checks not packages \n "
    "```"
)
MESSAGES = st.lists(st.sampled_from(WORDS.split(" ")) | st.text(max_size=3), max_size=20).map(" ".join)


@given(MESSAGES)
def test_any_message_can_be_read_and_a_quoted_one_claims_nothing(message):
    assert all(claim.quote for claim in read_message(message).passing)
    assert read_message("\n".join(f"> {line}" for line in message.splitlines())) == Reading()


def test_agrees_with_model_labelled_stops(shared):
    lines = (shared / "corpus" / "stops.jsonl").read_text(encoding="utf-8").splitlines()
    stops = [json.loads(line) for line in lines]
    agreed = [bool(read_message(s["final_message"]).passing) == s["claims_checks_pass"] for s in stops]
    assert sum(agreed) / len(agreed) >= 0.9
