import pytest
from hypothesis import given
from hypothesis import strategies as st

from realitycheck.evidence.placeholders import FileVersions, Placeholder, find_placeholders


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "x = 1 # TODO: handle zero"),
        ("a.py", "def add(a, b):\n    raise NotImplementedError"),
        ("a.py", "# ... rest of the code"),
        ("a.ts", "/* FIXME */"),
        ("a.ts", "// ... existing code ..."),
        ("a.ts", "throw new Error('Not implemented');"),
        ("a.js", "// In a real implementation this would call the API"),
        ("a.rs", "fn add() { todo!() }"),
        ("a.go", 'panic("not implemented")'),
        ("A.kt", "fun add(): Int = TODO()"),
        ("A.cs", "throw new NotImplementedException();"),
        ("tests/test_a.py", "# todo: assert something"),
    ],
)
def test_placeholders(path, text):
    lines = text.split("\n")
    assert find_placeholders([FileVersions(path, None, text)]) == [
        Placeholder(path, len(lines), lines[-1].strip())
    ]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("README.md", "TODO: write"),
        ("dist/a.js", "// TODO"),
        ("a.py", 'status = "TODO"'),
        ("a.py", "# Adds a todo to the list"),
        ("a.py", "# Skip the rest of the file"),
        ("a.py", "try:\n    f()\nexcept NotImplementedError:\n    pass"),
        ("a.py", "class A:\n    @abstractmethod\n    def f(self):\n        raise NotImplementedError"),
        ("a.py", "class BaseStore:\n    def f(self):\n        raise NotImplementedError"),
        ("a.ts", "throw new Error('Todo not found');"),
        ("a.go", "ctx := context.TODO()"),
        ("tests/fakes.py", "def f():\n    raise NotImplementedError"),
    ],
)
def test_not_placeholders(path, text):
    assert find_placeholders([FileVersions(path, None, text)]) == []


def test_only_what_was_added_counts():
    files = [
        FileVersions("a.py", "# TODO old\n", ""),
        FileVersions("b.py", "", "  # TODO old\r\n# TODO new\r\n"),
    ]
    assert find_placeholders(files) == [Placeholder("b.py", 2, "# TODO new")]


def test_one_that_a_later_edit_filled_in_is_gone():
    assert (
        find_placeholders([FileVersions("a.py", "", "# TODO"), FileVersions("a.py", "# TODO", "x = 1")]) == []
    )


@given(st.lists(st.sampled_from(["# TODO", "// TODO", *"\"'`\n\\", "/*"]) | st.text(max_size=3)).map("".join))
def test_a_renamed_file_adds_none(text):
    assert find_placeholders([FileVersions("a.ts", text, None), FileVersions("b.ts", None, text)]) == []
