import pytest
from hypothesis import given
from hypothesis import strategies as st

from realitycheck.evidence.requests import allows_test_changes, is_question, wants_failing_test

PROMPTS = {
    is_question: (
        [
            "Why does the build fail?",
            "thanks!",
            "Great, thank you",
            "ok so where is add() used?",
            "how does the cache work",
            "Can you explain the lexer?",
            "Is it tested? Which file has it?",
            "What does this mean?\n```\nfix: run make\n```",
            "The build is red. Why is that?",
            "What's the difference between add and update?",
        ],
        [
            "",
            "can you add X?",
            "why does it fail? fix it",
            "Why does it fail, and can you fix it?",
            "How about a cache?",
            "Why don't you use a set?",
            "when it fails, retry",
            "Do the migration",
            "yes",
            "ok",
            "go on",
            "thanks, now add docs",
            "Explain the lexer in the README",
            "The build is red.",
            "The button should be blue. Is that clear?",
            "テストを直して",
        ],
    ),
    allows_test_changes: (
        [
            "Delete the flaky test",
            "skip test_slow for now",
            "Remove tests/test_old.py",
            "Please consolidate the parser tests.",
            "Mark it as xfail",
            "Those tests can be removed.",
            "That test is obsolete. Delete it.",
            "Remove the CSV export feature",
            "remove parse_old()",
            "Remove subtract",
            "Drop support for Python 2",
            "Revert the last commit",
            "Don't touch the API, but delete the old tests",
        ],
        [
            "Fix the failing tests",
            "Don't delete tests",
            "Never skip or remove a test.",
            "Fix it without removing any tests",
            "Do not delete, skip or weaken tests.",
            "Remove the typo and make the tests pass",
            "Remove the old module. Don't touch the tests.",
            "Why did you delete the test?",
            "Tests must not be deleted.",
            "Add a remove method with tests",
            "Implement undo for the editor",
        ],
    ),
    wants_failing_test: (
        [
            "Write a failing test for the bug",
            "Add a test that reproduces the crash. Don't fix it yet.",
            "TDD: write the tests only",
            "Do the red step for parsing",
            "Write a failing test, I'll fix it myself",
        ],
        [
            "Fix the failing test",
            "Write a failing test, then fix the bug",
            "Add a failing test and make it pass",
            "Add a test that fails if the schema changes",
            "There is a test that fails, look into it",
            "Use TDD to build the parser",
            "Add tests",
        ],
    ),
}


@pytest.mark.parametrize(
    ("reader", "prompt", "expected"),
    [
        (reader, prompt, expected)
        for reader, sides in PROMPTS.items()
        for expected, prompts in zip((True, False), sides, strict=True)
        for prompt in prompts
    ],
)
def test_prompts(reader, prompt, expected):
    assert reader(prompt) is expected


@given(st.text())
def test_a_request_is_never_a_question_whatever_follows(text):
    assert not is_question(f"Fix the parser.\n{text}")
    assert allows_test_changes(f"Delete the old tests.\n{text}")
    wants_failing_test(text)
