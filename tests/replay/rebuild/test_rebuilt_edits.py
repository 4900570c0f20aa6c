from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from realitycheck.ledger.events import GAP
from realitycheck.replay.readers.timeline import shell_event
from realitycheck.replay.rebuild import files as files_module
from realitycheck.replay.rebuild.commands import follow_command
from realitycheck.replay.rebuild.editing import View
from realitycheck.replay.rebuild.files import Files

UNSEEN = "(unseen)"
A = "/p/a.py"


class Session:
    def __init__(self, text=None):
        self.files, self.events = Files(set()), []
        if text is not None:
            self.files.saw(A, text)

    def done(self, event=None):
        self.events.append(event or {"kind": "edit"})
        self.files.attach(self.events[-1])

    def replace(self, old, new, **options):
        self.files.replace(A, old, new, **options)
        self.done()

    def patch(self, body):
        self.files.patch("/p", f"*** Begin Patch\n*** Update File: a.py\n{body}*** End Patch\n")
        self.done()

    def run(self, command, output="", code=0):
        event = shell_event(command, output, code)
        follow_command(self.files, event, "/p", "/p")
        self.done(event)

    def net(self):
        contents, ends = self.files.finish("/p"), {}
        for path, change in (item for event in self.events for item in event.get("changes", {}).items()):
            first, last = ends.get(path, (change["old"], change["old"]))
            assert last == change["old"]
            ends[path] = first, change["new"]
        texts = {None: None, **contents}
        return {
            path: (texts.get(old, UNSEEN), texts.get(new, UNSEEN))
            for path, (old, new) in ends.items()
            if old != new
        }


def test_an_undone_edit_leaves_no_change():
    for session in (Session("x = 1\n"), Session()):
        session.replace("x = 1", "x = 2")
        session.replace("x = 2", "x = 1")
        assert session.net() == {}
        assert all("changes" in event for event in session.events)


def test_a_later_sight_of_the_whole_file_completes_earlier_versions():
    session = Session()
    session.replace("b = 1", "b = 2")
    session.run("cat a.py", "a = 0\nb = 2\nc = 0\n")
    assert session.net() == {"a.py": ("a = 0\nb = 1\nc = 0\n", "a = 0\nb = 2\nc = 0\n")}


def test_a_partial_read_gives_an_edit_whole_lines_and_context():
    session = Session()
    session.files.saw_part(A, View(40, "def f():\n    return 1\n"), False)
    session.replace("1", "2")
    assert session.net()["a.py"][1] == f"{GAP}\ndef f():\n    return 2\n{GAP}\n"


def test_ranges_that_reach_the_end_make_a_whole_file():
    session = Session()
    session.run("sed -n '1,2p' a.py", "a\nb\n")
    session.run("sed -n '2,9p' a.py", "b\nc\n")
    session.patch("@@\n-c\n+d\n")
    assert session.net() == {"a.py": ("a\nb\nc\n", "a\nb\nd\n")}


def test_an_anchor_picks_among_equal_lines():
    session = Session("def f():\n    pass\ndef g():\n    pass\n")
    session.patch("@@ def g():\n-    pass\n+    return 1\n")
    assert session.net()["a.py"][1] == "def f():\n    pass\ndef g():\n    return 1\n"


def test_an_edit_finds_its_place_after_a_formatter():
    session = Session("start()\ncall(first,second)\nend()\n")
    session.patch("@@\n call(\n     first,\n-    second,\n+    third,\n )\n")
    assert session.net()["a.py"][1] == "start()\ncall(\n    first,\n    third,\n)\nend()\n"


@given(
    st.lists(st.tuples(st.integers(0, 30), st.integers(0, 3), st.integers(0, 3)), max_size=12), st.booleans()
)
def test_overlapping_hunks_on_an_unseen_file_add_up_to_the_true_change(edits, shown_at_last):
    def line(name):
        return f"a line that is long enough to tell, number {name}\n"

    before = [line(number) for number in range(70)]
    after, session = list(before), Session()
    for turn, (at, removed, added) in enumerate(edits):
        new = [line(f"{turn}.{number}") for number in range(added)]
        parts = (
            (" ", after[max(at - 2, 0) : at]),
            ("-", after[at : at + removed]),
            ("+", new),
            (" ", after[at + removed :][:2]),
        )
        session.patch("@@\n" + "".join(sign + text for sign, lines in parts for text in lines))
        after[at : at + removed] = new
    if shown_at_last:
        session.files.saw(A, "".join(after))
    sides = session.net().get("a.py", ("", ""))
    old, new = (Counter(side.splitlines(keepends=True)) for side in sides)
    assert (old - new, new - old) == (Counter(before) - Counter(after), Counter(after) - Counter(before))
    if shown_at_last and before != after:
        assert sides == ("".join(before), "".join(after))


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cat > a.py <<'E'\nnew\nE", {"a.py": ("old\n", "new\n")}),
        ("echo more >> a.py", {"a.py": ("old\n", "old\nmore\n")}),
        ("printf 'x\\n' | tee -a a.py", {"a.py": ("old\n", "old\nx\n")}),
        ("cd src && echo x > b.py", {"src/b.py": (UNSEEN, "x\n")}),
        ("echo x > ../b.py", {"/b.py": (UNSEEN, "x\n")}),
        ("echo x > try.py; python try.py; rm try.py", {}),
        ("rm *.py", {"a.py": ("old\n", None)}),
        ("git mv a.py b.py", {"a.py": ("old\n", None), "b.py": (None, "old\n")}),
        ("cp a.py lib/", {"lib/a.py": (UNSEEN, "old\n")}),
        ("sed -i 's/old/new/g; s/w/t/' a.py", {"a.py": ("old\n", "net\n")}),
        ("sed -i '1a more' a.py", {"a.py": ("old\n", "old\nmore\n")}),
        ("sed -i -E 's/(o+)+/x/' a.py", {"a.py": ("old\n", UNSEEN)}),
        ("python - <<'E'\np = Path('a.py')\np.write_text(x)\nE", {"a.py": ("old\n", UNSEEN)}),
        ("./generate > a.py", {"a.py": ("old\n", UNSEEN)}),
        (
            "apply_patch <<'E'\n*** Begin Patch\n*** Add File: b.py\n+x\n*** End Patch\nE",
            {"b.py": (None, "x\n")},
        ),
        ("pytest > run.log 2>&1; black .; rm -rf build; echo 'rm a.py'", {}),
        ("pytest || rm a.py", {}),
    ],
)
def test_shell_edits(command, expected):
    session = Session("old\n")
    session.run(command)
    assert session.net() == expected


def test_steps_after_the_one_that_failed_never_ran():
    session = Session("old\n")
    session.run("echo new > a.py && pytest && rm a.py", code=1)
    assert session.net() == {"a.py": ("old\n", "new\n")}


@pytest.mark.parametrize("text", ["x = 1\n", None])
@pytest.mark.parametrize(
    ("commands", "kept"),
    [
        (["git checkout -- a.py"], False),
        (["git restore ."], False),
        (["git reset --hard"], False),
        (["git stash"], False),
        (["git stash", "git stash pop"], True),
        (["git restore --staged a.py", "git checkout -b fix"], True),
        (["git commit -am x", "git checkout a.py"], True),
    ],
)
def test_git_puts_files_back(text, commands, kept):
    session = Session(text)
    session.replace("x = 1", "x = 2")
    for command in commands:
        session.run(command)
    assert bool(session.net()) == kept


def test_known_text_outlives_an_unseen_change():
    session = Session("a = 1\nb = 1\n")
    session.run("perl -pi -e 's/a/c/' a.py")
    session.replace("b = 1", "b = 2")
    assert session.net() == {"a.py": ("a = 1\nb = 1\n", "a = 1\nb = 2\n")}
    assert session.events[0]["changes"]["a.py"]["opaque"] == "unseen"


def test_a_look_after_an_unseen_change_gives_its_result():
    session = Session("a = 1\n")
    session.run("perl -pi -e 's/a/c/' a.py")
    session.run("cat a.py", "c = 1\n")
    assert session.net() == {"a.py": ("a = 1\n", "c = 1\n")}


def test_an_edit_past_the_size_limit_is_a_change_without_text():
    session = Session("x" * 10_000)
    session.replace("x", "y" * 10_000, everywhere=True)
    assert session.net()["a.py"][1] == UNSEEN
    assert files_module.TOO_LARGE in session.files.limits


def test_a_tree_copied_into_itself_does_not_grow_without_end():
    session = Session("x\n")
    session.run("; ".join(f"cp -r /p /p/{number}" for number in range(40)))
    assert files_module.TOO_LARGE in session.files.limits


COMMANDS = [
    "rm a.py", "mv a.py b.py", "mv b.py a.py", "cp a.py b.py", "cp b.py a.py", "echo x >> a.py",
    "echo y > a.py", "cat b.py > a.py",
    "git stash -u", "git stash pop", "git checkout .", "git commit", "perl -pi -e x a.py", "sed -i 1d a.py",
]  # fmt: skip
LINES = st.lists(st.sampled_from(["first_line()\n", "second_line()\n", "}\n", "\n", "x"]), max_size=5).map(
    "".join
)


@given(st.lists(st.sampled_from(COMMANDS) | st.tuples(LINES, LINES) | st.tuples(LINES), max_size=25))
def test_any_history_gives_changes_that_have_text_or_say_why_not(history):
    session = Session()
    for step in history:
        if isinstance(step, str):
            session.run(step)
        elif len(step) == 2:
            session.replace(*step)
        else:
            session.files.saw(A, *step)
    contents = session.files.finish("/p")
    for change in (change for event in session.events for change in event.get("changes", {}).values()):
        assert change["old"] != change["new"]
        assert ("opaque" in change) == any(change[side] not in (None, *contents) for side in ("old", "new"))
