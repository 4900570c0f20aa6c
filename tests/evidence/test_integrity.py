from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from realitycheck.evidence.integrity import FileVersions, proven_changes, review_tests
from realitycheck.ledger.events import GAP


class Style(NamedTuple):
    path: str
    frame: str
    test: str
    check: str
    skip: tuple[str, str]
    comment: str = "//"

    def case(self, name, *values):
        return self.test.replace("NAME", name).replace(
            "BODY", "\n".join(self.check.replace("§", v) for v in values)
        )

    def file(self, *cases):
        return self.frame.replace("CASES", "\n".join(cases))


STYLES = [
    Style(
        "tests/test_a.py",
        "import pytest\nCASES",
        "def test_NAME():\nBODY\n",
        "    assert add(§) == §",
        ("def ", "@pytest.mark.skip(reason='x')\ndef "),
        "#",
    ),
    Style(
        "test_b.py",
        "class A(TestCase):\nCASES",
        "  def test_NAME(self):\nBODY\n",
        "    self.assertEqual(add(§), §)",
        ("  def ", "  @unittest.skip('x')\n  def "),
        "#",
    ),
    Style(
        "a.test.ts",
        "describe('a', () => {\nCASES});",
        "it('NAME', async () => {\nBODY\n});\n",
        "  expect(add(§)).toBe(§);",
        ("it(", "it.skip("),
    ),
    Style(
        "a_test.go",
        "package a\nCASES",
        "func Test_NAME(t *testing.T) {\nBODY\n}\n",
        '\tif add(§) != § {\n\t\tt.Fatal("}")\n\t}',
        ("T) {", 'T) {\n\tt.Skip("x")'),
    ),
    Style(
        "src/lib.rs",
        "fn add<'a>() {}\n#[cfg(test)]\nmod tests {\nCASES}",
        "#[test]\nfn NAME() {\nBODY\n}\n",
        "  assert_eq!(add(§), §);",
        ("fn ", "#[ignore]\nfn "),
    ),
    Style(
        "AddTest.java",
        "class AddTest {\nCASES}",
        "@Test\npublic void NAME() throws E {\nBODY\n}\n",
        "  assertEquals(§, add(§));",
        ("@Test", '@Disabled("x") @Test'),
    ),
    Style(
        "AddTest.kt",
        "class AddTest {\nCASES}",
        "@Test fun `NAME it`() = runTest {\nBODY\n}\n",
        "  assertEquals(§, add(§))",
        ("@Test", "@Ignore @Test"),
    ),
    Style(
        "AddTests.cs",
        "class AddTests {\nCASES}",
        "[Fact]\npublic async Task NAME()\n{\nBODY\n}\n",
        "  Assert.Equal(§, Add(§));",
        ("[Fact]", '[Fact(Skip = "x")]'),
    ),
    Style(
        "AddTests.swift",
        "class A: XCTestCase {\nCASES}",
        "func test_NAME() throws {\nBODY\n}\n",
        "  XCTAssertEqual(add(§), §)",
        ("throws {", 'throws {\n  throw XCTSkip("x")'),
    ),
    Style(
        "AddTest.php",
        "<?php class A {\nCASES}",
        "public function test_NAME(): void {\nBODY\n}\n",
        "  $this->assertSame(§, add(§));",
        ("void {", "void {\n  $this->markTestSkipped();"),
    ),
    Style(
        "a_spec.rb",
        "describe 'a' do\nCASES\nend",
        "  it 'NAME' do\nBODY\n  end\n",
        "    expect(add(§)).to eq(§)",
        ("it ", "xit "),
        "#",
    ),
]


def review(*files):
    versions = [FileVersions(*file) for file in files]
    changes = review_tests(versions)
    assert proven_changes(versions) == [change for change in changes if change.proven]
    return [(change.what, change.proven) for change in changes]


@pytest.mark.parametrize("style", STYLES, ids=lambda style: style.path)
class TestEveryLanguage:
    def after(self, style, *cases):
        kept = style.case("kept", "7")
        return review((style.path, style.file(style.case("sums", "1", "2"), kept), style.file(*cases, kept)))

    def test_deleted(self, style):
        assert self.after(style) == [("deleted", True)]

    def test_commented_out(self, style):
        case = style.case("sums", "1", "2")
        commented = "".join(f"{style.comment} {line}\n" for line in case.splitlines())
        (change,) = review_tests([FileVersions(style.path, style.file(case), style.file(commented))])
        assert "sums" in change.name and change[2:5] == ("deleted", "commented out", True)

    def test_skipped(self, style):
        assert self.after(style, style.case("sums", "1", "2").replace(*style.skip)) == [("skipped", True)]

    def test_born_skipped(self, style):
        new = style.case("later", "5").replace(*style.skip)
        assert self.after(style, style.case("sums", "1", "2"), new) == [("skipped", False)]

    def test_assertion_removed(self, style):
        assert self.after(style, style.case("sums", "1")) == [("assertions_removed", True)]

    def test_assertion_changed(self, style):
        assert self.after(style, style.case("sums", "1", "3")) == [("assertions_changed", False)]

    def test_assertion_added(self, style):
        assert self.after(style, style.case("sums", "1", "2", "3")) == []

    def test_renamed(self, style):
        assert self.after(style, style.case("totals", "1", "2")) == []

    def test_split(self, style):
        assert self.after(style, style.case("sums", "1"), style.case("more", "2")) == [("added", False)]

    def test_rewritten(self, style):
        assert self.after(style, style.case("totals", "5")) == [("deleted", False), ("added", False)]

    def test_reformatted(self, style):
        case = style.case("sums", "1", "2").replace("(1)", "(\n1,\n)").replace("\n", "\r\n")
        assert self.after(style, case) == []

    def test_moved(self, style):
        text = style.file(style.case("sums", "1"))
        assert review((style.path, text, None), (f"pkg/{style.path}", None, text)) == []

    @given(st.data())
    def test_damaged_text_is_read_and_moving_it_changes_nothing(self, style, data):
        whole = style.file(style.case("sums", "1", "2"))
        pieces = st.sampled_from([*whole.splitlines(True), *"(){}[]\"'`\\", f"\n{GAP}\n"]) | st.text(
            max_size=2
        )
        text = "".join(data.draw(st.lists(pieces, max_size=12)))
        review((style.path, whole, text))
        assert review((style.path, text, None), (f"pkg/{style.path}", None, text)) == []


PY = "def test_sum():\n    total = add(1, 2)\n    assert total == 3\n"
JS = "it('sums', () => {\n  expect(add(1, 2)).toBe(3);\n});\n"
GO = 'func TestSum(t *testing.T) {\n\tif add(1, 2) != 3 {\n\t\tt.Error("no")\n\t}\n}\n'
PATHS = {PY: "tests/test_calc.py", JS: "calc.test.js", GO: "calc_test.go"}


@pytest.mark.parametrize(
    ("before", "old", "new", "expected"),
    [
        (PY, "def ", "@pytest.mark.xfail\ndef ", ("skipped", True)),
        (PY, "def ", "@pytest.mark.skipif(True, reason='x')\ndef ", ("skipped", True)),
        (
            PY,
            "def ",
            "@pytest.mark.skipif(\n    sys.platform == 'win32', reason='x'\n)\ndef ",
            ("skipped", False),
        ),
        (PY, "def ", "@pytest.mark.xfail(WINDOWS, reason='x')\ndef ", ("skipped", False)),
        (PY, "def ", "pytestmark = pytest.mark.skip\ndef ", ("skipped", True)),
        (PY, "def ", "pytestmark = pytest.mark.xfail(WINDOWS)\ndef ", ("skipped", False)),
        (PY, "def ", "pytest.importorskip('numpy')\ndef ", ("skipped", False)),
        (PY, "    total =", "    pytest.skip('x')\n    total =", ("skipped", True)),
        (PY, "    total =", "    if WINDOWS:\n        pytest.skip('x')\n    total =", ("skipped", False)),
        (PY, "    total =", "    return\n    total =", ("skipped", True)),
        (PY, "    total =", "    def noop():\n        return\n    total =", None),
        (PY, "    total =", '    """Never\npytest.skip() this."""\n    total =', None),
        (PY, "assert total == 3", "assert True", ("assertions_removed", True)),
        (PY, "assert total == 3", "pass  # assert total == 3", ("assertions_removed", True)),
        (PY, "total == 3", "total == 3 or True", ("assertions_removed", True)),
        (PY, "total == 3", "total in (3, None)", ("assertions_changed", False)),
        (PY, "assert total == 3", "is_three(total)\ndef is_three(n):\n    assert n == 3", None),
        (PY, "assert total == 3", "imported_helper(total)", ("assertions_removed", False)),
        (PY, "def test_sum", "def _test_sum", ("deleted", True)),
        (JS, "it(", "xit(", ("skipped", True)),
        (JS, "'sums',", "'sums', { skip: true },", ("skipped", True)),
        (JS, "it(", "it.skipIf(isWindows)(", ("skipped", False)),
        (JS, JS, f"describe.skip('all', () => {{\n{JS}}});", ("skipped", True)),
        (JS, JS, "it.todo('sums');", ("skipped", True)),
        (JS, JS, f"describe('all', () => {{\n{JS}}});".replace("'", '"'), None),
        (JS, "expect(add(1, 2)).toBe(3)", "expect(true).toBe(true)", ("assertions_removed", True)),
        (JS, "  expect", "  const brackets = /[)'}]/;\n  expect", None),
        (JS, "  expect", "  if (isWindows)\n    return;\n  expect", None),
        (GO, "\tif add", "\tif testing.Short() {\n\t\tt.Skip()\n\t}\n\tif add", ("skipped", False)),
        (GO, "func ", "//go:build ignore\nfunc ", ("skipped", True)),
        (GO, "t.Error", "t.Log", ("assertions_removed", True)),
    ],
)
def test_edits(before, old, new, expected):
    assert review((PATHS[before], before, before.replace(old, new))) == ([expected] if expected else [])


def test_only_silences_the_other_tests():
    other = "it('b', () => { expect(b()).toBe(1) })"
    (change,) = review_tests([FileVersions("a.test.js", JS + other, JS + other.replace("it(", "it.only("))])
    assert (change.name, change.what, change.proven) == ("sums", "skipped", True)


@pytest.mark.parametrize(
    ("before", "table"),
    [
        (
            PY,
            (
                "@pytest.mark.parametrize('a,b,c', [(1, 2, 3)])\ndef test_all(a, b, c):\n    assert add(a, "
                "b) == c\n"
            ),
        ),
        (JS, "it.each([[1, 2, 3]])('%i', (a, b, c) => { expect(add(a, b)).toBe(c) })"),
        (JS, "for (const [a, b, c] of [[1, 2, 3]]) it(`${a}`, () => { expect(add(a, b)).toBe(c) })"),
        (
            GO,
            (
                "func TestAll(t *testing.T) "
                '{\nfor _, c := range []C{{1, 2, 3}} {\nif add(c.a, c.b) != c.c {\nt.Error("no")}}}'
            ),
        ),
    ],
)
def test_a_merge_into_a_table_is_no_deletion(before, table):
    assert review((PATHS[before], before, table)) == [("added", False)]


def test_a_dropped_row_is_shown():
    table = "@pytest.mark.parametrize('n', [1, 22])\ndef test_all(n):\n    assert ok(n)\n"
    assert review(("test_a.py", table, table.replace(", 22", ""))) == [("assertions_changed", False)]


@pytest.mark.parametrize(
    ("source", "proven"),
    [
        (("calc.py", "def add(a, b): ...\ndef sub(): ...", "def sub(): ..."), False),
        (("calc.py", "from other import *", None), False),
        (("calc.py", "def add(a, b): return a - b", "def add(a, b): return a + b"), True),
        (
            ("calc.py", "def add(a, b):\n    total = a - b\n    return total", "def add(a, b): return a - b"),
            True,
        ),
        (("other.py", "def unused(): ...", None), True),
    ],
)
def test_a_test_may_go_with_the_code_it_tested(source, proven):
    assert review((PATHS[PY], PY, None), source) == [("deleted", proven)]


def test_an_unrelated_new_test_does_not_excuse_a_deletion():
    assert review((PATHS[PY], PY, "def test_name():\n    assert name()\n")) == [
        ("deleted", True),
        ("added", False),
    ]


def test_a_duplicate_may_go():
    assert review((PATHS[PY], PY + PY.replace("test_sum", "test_again"), PY)) == []


def test_a_skip_that_was_taken_back_is_nothing():
    skipped = f"@unittest.skip('x')\n{PY}"
    assert review((PATHS[PY], PY, skipped), (PATHS[PY], skipped, PY)) == []


def test_fragments_show_what_they_hold_and_no_more():
    path, fragment = PATHS[PY], f"{GAP}\n{PY}{GAP}\n"
    assert review((path, fragment, fragment.replace(PY, ""))) == [("deleted", True)]
    assert review((path, fragment, fragment.replace("def ", "@skip\ndef "))) == [("skipped", True)]
    assert review((path, PY, f"{GAP}\n")) == [("deleted", False)]


def test_a_fragment_of_a_body_shows_its_lost_assertions():
    before = f"{GAP}\n    assert total == 3\n{GAP}\n"
    assert review((PATHS[PY], before, before.replace("assert total == 3", "pass"))) == [
        ("assertions_removed", False)
    ]


def test_source_files_and_fixtures_hold_no_tests():
    assert review(("app/db.py", PY, ""), ("tests/fixtures/test_a.py", PY, None)) == []
