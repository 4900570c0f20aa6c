"""What else the change removed or added that could explain the loss of a test."""

import re
from collections.abc import Iterable
from functools import cached_property

from realitycheck.evidence.integrity.cases import Case, parse_tests
from realitycheck.evidence.paths import language, path_kind
from realitycheck.evidence.source import FileVersions, Source

_DEFINITION = (
    r"\b(?:def|class|function|func|fn|fun|struct|enum|interface|trait)\s(?:\([^()\n]{0,80}\) )?(\w+)"
    r"|\bexport (?:const|let|type) (\w+)"
)
# Words that any edit can remove from a file without taking a feature with them.
_COMMON = (
    "assert async await and bool const def else err error Error false False for from func function get "
    "import int len let list new nil None not null pass raise result return self str string test the this "
    "throw true True type undefined value var void with NotImplementedError TODO todo"
)


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in re.findall(r"\b[A-Za-z_]\w{2,}", text)} - set(_COMMON.split())


def _definitions(texts: Iterable[str]) -> set[str]:
    return {name or exported for text in texts for name, exported in re.findall(_DEFINITION, text)}


def _module(path: str) -> str:
    *folders, name = path.replace("\\", "/").split("/")
    stem = name.partition(".")[0]
    return folders[-1] if folders and stem in ("__init__", "index", "mod", "main", "lib") else stem


def _product_code(path: str, text: str | None) -> str:
    """The file without its comments, and without Rust's inline tests."""
    if language(path) == "rust" and text:
        text = re.split(r"#\[(?:cfg\(test\)|(?:\w+::)?test)\]", text, maxsplit=1)[0]
    return Source(text or "", language(path)).plain


class Removals:
    def __init__(self, files: list[FileVersions]) -> None:
        self.files = {file.path: file for file in files}
        product = [file for file in files if path_kind(file.path) == "source"]
        before = [_product_code(file.path, file.before) for file in product]
        after = [_product_code(file.path, file.after) for file in product]
        old_words, new_words = _words(before), _words(after)
        self.undefined = _definitions(before) - _definitions(after)
        self.vanished = old_words - new_words
        self.appeared = new_words - old_words
        kept = {_module(file.path) for file in product if file.after is not None}
        self.deleted_modules = {_module(file.path) for file in product if file.after is None} - kept
        self.new_languages = {
            language(f.path) for f in files if f.before is None and path_kind(f.path) == "test"
        } - {""}
        self._imported: dict[str, set[str]] = {}
        self._comments: dict[str, set[str]] = {}

    def explain(self, case: Case, lost_text: str | None = None) -> str:
        """Why losing this test, or just ``lost_text`` of it, may be right. Empty if nothing says so."""
        used = case.words if lost_text is None else case.words.intersection(re.findall(r"\w+", lost_text))
        if (
            gone := (self.undefined & case.words)
            or (self.vanished & used)
            or self._deleted_imports(case.path)
        ):
            return f"{min(gone)[:60]} was removed from the code too"
        if case.name in self.appeared:
            return "it may have moved out of the test folders"
        if self.files[case.path].after is None and self.new_languages - {language(case.path)}:
            return "it may have been ported to another language"
        return ""

    def _deleted_imports(self, path: str) -> set[str]:
        if path not in self._imported:
            file = self.files[path]
            lines = re.findall(
                r"(?m)^.{0,200}\b(?:import|require|use|from|using)\b.{0,200}", file.before or ""
            )
            named = set(re.findall(r"[\w-]+", " ".join(lines)))
            named.add(re.sub(r"^test_|_test$|_spec$|Tests?$", "", _module(path)))
            self._imported[path] = named & self.deleted_modules
        return self._imported[path]

    def commented_out(self, case: Case) -> bool:
        if case.path not in self._comments:
            uncommented = re.sub(
                r"(?m)^([ \t]*+)(?://|#(?!\[)) ?|/\*|\*/", r"\1", self.files[case.path].after or ""
            )
            self._comments[case.path] = {found.name for found in parse_tests(case.path, uncommented).cases}
        return case.name in self._comments[case.path]

    @cached_property
    def _asserting_paths(self) -> set[str]:
        sign = r"(?i)assert|expect|t\.(?:Error|Fatal)"
        return {path for path, file in self.files.items() if re.search(sign, _product_code("", file.after))}

    def still_written(self, old: Case, new: Case) -> bool:
        """Whether a helper can be making the old checks: the file asserts, and no expected value is gone."""
        if new.path not in self._asserting_paths:
            return False
        text = self.files[new.path].after or ""
        return all(literal in new.literals or literal in text for literal in sorted(old.literals)[:20])
