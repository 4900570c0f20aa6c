"""How each language's test frameworks spell a test, a skip and an assertion. One row a language."""

from typing import NamedTuple

_NEVER = r"(?!)"


class Dialect(NamedTuple):
    declaration: str  # sets the group "test" or "suite" to a name; a call's name is its first argument
    is_test: str  # searched in "<marks> <name>"
    assertion: str
    block: str = "braces"  # braces, indent or call
    mark: str = _NEVER  # the start of a decorator, annotation or attribute
    skip_mark: str = _NEVER
    conditional_mark: str = _NEVER
    skip_call: str = _NEVER
    file_skip: str = _NEVER  # each of these two is searched outside all tests
    conditional_file_skip: str = _NEVER


_JVM = Dialect(
    declaration=r"""\b(?:(?:class|object) (?P<suite>\w+)|(?:void|fun) (?P<test>\w+|" {0,300}") ?(?=\())""",
    is_test=(
        r"@(?:[\w.]{0,80}\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory|Property)\b"
        r"|^ test[A-Z_]\w*$"
    ),
    assertion=r"\b(?:assert\w*|verify\w*|fail|expectThrows|then|should[A-Z]\w*)\b|\.andExpect\b",
    mark=r"@[\w.]+",
    skip_mark=r"@(?:[\w.]{0,80}\.)?(?:Disabled|Ignore)\b|\benabled ?= ?false",
    conditional_mark=r"@(?:Disabled|Enabled)(?:On|If|For|In)",
    skip_call=(
        r"\bassume(?:True\(false|False\(true)|\bAssumptions\.abort\(|\bthrow new SkipException"
        r"|(?P<maybe>\bassum(?:e|ing)[A-Z])"
    ),
)

DIALECTS = {
    "python": Dialect(
        declaration=r"\b(?:class (?P<suite>\w+)|def (?P<test>\w+))",
        is_test=r"^(?!.*\bfixture\b).* test\w*$",
        assertion=(
            r"\b_?assert\w*|\b(?:pytest\.)?(?:raises|warns)(?=\()|\b(?:pytest|self)\.fail\b"
            r"|\braise AssertionError|\bexpect(?=\()"
        ),
        block="indent",
        mark=r"@[\w.]+",
        skip_mark=(
            r"@(?:\w+\.){0,3}(?:skip\b|expectedFailure|xfail\b(?!\(\s*(?!reason|strict|raises|run|True)\w)"
            r"|skip[iI]f\(\s*(?:True|1)\s*[,)]|skipUnless\(\s*False\b)"
        ),
        conditional_mark=(
            r"@(?:\w+\.){0,3}(?:skip[iI]f|skipUnless|xfail)\b|marks ?= ?\[?pytest\.mark\.(?:skip|xfail)"
        ),
        skip_call=(
            r"\b(?:pytest\.(?:skip|xfail)|self\.skipTest)\(|\braise (?:unittest\.)?SkipTest"
            r"|(?P<maybe>\bpytest\.importorskip)"
        ),
        file_skip=(
            r"(?m)^(?:pytestmark ?=[^=]{0,200}?\bmark\.(?:skip\b|xfail\b(?!\(\s*(?!reason|strict)\w))"
            r"|pytest\.skip\(|raise (?:unittest\.)?SkipTest|__test__ ?= ?False)"
        ),
        conditional_file_skip=(
            r"\bpytestmark ?=[^=]{0,200}?\bmark\.(?:skip|xfail)|\bimportorskip\(|allow_module_level"
        ),
    ),
    "js": Dialect(
        declaration=r"(?<![\w.$])(?:(?P<suite>[xf]?(?:describe|context|suite)|test\.describe)"
        r"|(?P<test>[xf]?it|x?test|specify|Deno\.test))"
        r"(?:\.(?:skip|only|todo|each|for|concurrent|serial|parallel|sequential|fails|failing|fixme|skipIf"
        r"|runIf|if|ignore|effect|live|scoped)\b){0,4}+(?= ?[(\"])",
        is_test="",
        assertion=(
            r"\b(?:expect\w*|assert\w*|attest)"
            r"(?= ?[(.<])(?!\.(?:any|anything|\w+Containing|stringMatching)\b)|\.should\b"
            r"|\bt\.(?:is|not|true|false|ok|equal|deepEqual|throws\w*|assert)\b"
        ),
        block="call",
        skip_mark=(
            r"^x|\.(?:skip|todo|fails|failing|fixme|ignore)\b|\.skipIf\(true\)|\.runIf\(false\)"
            r"|\b(?:skip|todo|ignore): ?(?:true|[\"'])"
        ),
        conditional_mark=r"\.(?:skipIf|runIf|if)\b|\b(?:skip|ignore):",
        skip_call=(
            r"\b(?:this|t|ctx|context|test)\.(?:skip|fixme|todo)\((?:\)|true\b|\")|\bpending\("
            r"|(?P<maybe>\btest\.(?:skip|fixme)\()"
        ),
    ),
    "go": Dialect(
        declaration=r"\bfunc (?:\([^()\n]{0,80}\) )?(?P<test>\w+)(?=\()",
        is_test=r" (?:Test(?!Main$)|Fuzz|Example)(?![a-z])\w*$",
        assertion=(
            r"\b(?:t|tt|tb|f)\.(?:Error|Fatal|Fail)\w*"
            r"|\b(?:assert|require)\w*"
            r"(?=[.(])|\b(?:s|suite)\.(?:Require|Assert|Equal|NoError|True|False)|\bExpect(?=\()"
        ),
        skip_call=r"\b(?:t|tb|f|T\(\))\.Skip(?:f|Now)?\(",
        file_skip=r"(?m)^//go:build ignore\b",
        conditional_file_skip=r"(?m)^//go:build ",
    ),
    "rust": Dialect(
        declaration=r"\b(?:mod (?P<suite>\w+)(?= ?\{)|fn (?P<test>\w+))",
        is_test=r"#\[(?:\w+::){0,2}(?:test|rstest|test_case|quickcheck|wasm_bindgen_test)\b",
        assertion=r"\b(?:debug_|prop_)?assert\w*|\bpanic!",
        mark=r"#(?=\[)",
        skip_mark=r"#\[(?:ignore\b|cfg\((?:any\(\)|false|FALSE)\))",
        conditional_mark=r"#\[cfg_attr\([^\]]{0,200}\bignore|#\[cfg\((?!test\))",
    ),
    "java": _JVM,
    "kotlin": _JVM,
    "csharp": Dialect(
        declaration=r"\b(?:class (?P<suite>\w+)|(?:void|Task) (?P<test>\w+) ?(?=\())",
        is_test=r"[\[,] ?(?:Fact|Theory|Test|TestCase|TestCaseSource|TestMethod|DataTestMethod)\b",
        assertion=r"\b\w{0,12}Assert\.(?!Ignore|Inconclusive|Skip)|\.(?:Should\w*|Verify\w*)(?=[(<])",
        mark=r"(?<![\w\])])(?=\[[A-Z])",
        skip_mark=r"[\[,] ?(?:Ignore|Explicit)\b|\bSkip ?=",
        skip_call=r"\bAssert\.(?:Ignore|Inconclusive|Skip)\(|(?P<maybe>\bSkip\.If)",
    ),
    "swift": Dialect(
        declaration=r"\b(?:(?:class|struct) (?P<suite>\w+)|func (?P<test>\w+))",
        is_test=r"@Test\b| test\w*$",
        assertion=r"\bXCT(?:Assert\w*|Fail|Unwrap)|#(?:expect|require)\b",
        mark=r"@\w+",
        skip_mark=r"\.disabled\((?!if:)",
        conditional_mark=r"\.(?:disabled|enabled)\(if:",
        skip_call=r"\bthrow XCTSkip\(|\bXCTExpectFailure\(|(?P<maybe>\bXCTSkip(?:If|Unless))",
    ),
    "php": Dialect(
        declaration=r"\b(?:class (?P<suite>\w+)|function (?P<test>\w+))",
        is_test=r"#\[Test\]| test\w*$",
        assertion=r"\b(?:assert\w*|expect\w*)(?=\()",
        mark=r"#(?=\[)",
        skip_call=r"(?:\$this->|self::)markTest(?:Skipped|Incomplete)\(",
    ),
    "ruby": Dialect(
        declaration=(
            r"(?<![\w.:])(?:(?P<suite>(?:RSpec\.)?x?(?:describe|context)|class)"
            r"(?=[ (])|(?P<test>x?(?:it|specify|scenario|test)(?=[ (] ?[\"{]| do\b)|def(?= test_)))"
        ),
        is_test="",
        assertion=r"\b(?:expect|is_expected|assert\w*|refute\w*)\b|\.(?:should|must_\w+)\b",
        block="indent",
        skip_mark=r"^x|, ?(?::skip|:pending|(?:skip|pending): ?(?:true|[\"']))",
        conditional_mark=r", ?(?:skip|if|unless):",
        skip_call=r"\b(?:skip|pending)\b(?![:=.]| =)(?P<maybe>[^\n]{0,200} (?:if|unless) )?",
    ),
}
