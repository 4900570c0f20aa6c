"""What a file is, judged by its path alone."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

PathKind: TypeAlias = Literal["source", "test", "config", "docs", "data", "generated"]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_EXTENSIONS = {
    "python": "py pyi pyx",
    "js": "js jsx mjs cjs ts tsx mts cts vue svelte astro",
    "go": "go",
    "rust": "rs",
    "java": "java",
    "kotlin": "kt kts",
    "scala": "scala",
    "groovy": "groovy",
    "ruby": "rb rake",
    "csharp": "cs",
    "fsharp": "fs",
    "swift": "swift",
    "php": "php",
    "c": "c h cc cpp cxx hh hpp hxx m mm cu",
    "dart": "dart",
    "elixir": "ex exs",
    "haskell": "hs",
    "lua": "lua",
    "perl": "pl pm",
    "r": "r",
    "julia": "jl",
    "zig": "zig",
    "shell": "sh bash zsh fish bats ps1",
}
_LANGUAGES = {extension: name for name, extensions in _EXTENSIONS.items() for extension in extensions.split()}

_CACHE_FOLDERS = _words(
    "__pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .venv .eggs node_modules "
    "htmlcov .nyc_output .next .nuxt .svelte-kit .turbo .parcel-cache .vite .cache .gradle .build "
    ".dart_tool _build deriveddata test-results testresults playwright-report cmakefiles .import_linter_cache"
)
# These are also ordinary names for a package of source, as in src/build/.
_OUTPUT_FOLDERS = _words("target dist build out coverage obj venv")
_SOURCE_ROOTS = _words("src lib internal pkg cmd app scripts tools")
_ARTIFACT_EXTENSIONS = _words("pyc pyo log tsbuildinfo class o gcda gcno profraw profdata lcov trx prof")
_ARTIFACT_NAMES = _words(
    ".coverage coverage.xml coverage.json coverage.out cover.out coverage.html lcov.info junit.xml "
    ".eslintcache .stylelintcache .phpunit.result.cache .rspec_status .ds_store nohup.out cmakecache.txt"
)
_LOCK_FILES = _words(
    "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum go.work.sum package.resolved"
)
_GENERATED_ENDINGS = tuple(
    _words(
        ".lock .lockb .lockfile .lock.json .lock.hcl .min.js .min.css .bundle.js .map .snap .ambr .pb.go "
        "_pb2.py _pb2.pyi _pb2_grpc.py .pb.cc .pb.h .g.dart .g.cs .designer.cs .gen.go .gen.ts _generated.go"
    )
)
_GENERATED_FOLDERS = _words("__snapshots__ __generated__ generated")
_TEST_FOLDERS = _words(
    "test tests __tests__ __test__ __mocks__ __fixtures__ spec e2e cypress testdata test_data fixtures "
    "androidtest integration_tests integration-tests unittests"
)
_TEST_NAME = (
    r"^(?:tests?|conftest)\.|^test[_-]|[._-](?:tests?|spec|cy|e2e|test-d|unittest)\.\w+$"
    r"|[a-z0-9](?:Tests?|IT|Spec|TestCase)\.(?:java|kt|scala|groovy|cs|swift|php)$|\.(?:bats|feature)$"
)
_DOC_EXTENSIONS = _words("md mdx markdown rst adoc asciidoc org")
_DOC_FOLDERS = _words("doc docs documentation .changeset changelog.d newsfragments licenses")
_LEGAL_AND_NOTES = _words(
    "license licence copying notice authors contributors changelog changes readme news todo"
)
_CONFIG_EXTENSIONS = _words(
    "toml yaml yml ini cfg conf json jsonc json5 properties gradle cmake mk csproj fsproj sln props targets "
    "gemspec plist bazel bzl nix tf tfvars env xcconfig pbxproj"
)
_CONFIG_NAMES = _words(
    "makefile gnumakefile justfile dockerfile containerfile gemfile rakefile pipfile procfile podfile "
    "jenkinsfile cmakelists.txt go.mod go.work pom.xml setup.py noxfile.py manifest.in package.swift "
    "phpunit.xml phpunit.xml.dist meson.build codeowners runtime.txt py.typed"
)
_CONFIG_NAME = (
    r"^(?:requirements|constraints).*\.(?:txt|in)$|requirements\.txt$|\.config\.[cm]?[jt]s$|\.gradle\.kts$"
    r"|^dockerfile\."
)
_DATA_EXTENSIONS = _words(
    "csv tsv jsonl ndjson parquet arrow avro sqlite sqlite3 db npy npz pkl pt onnx h5 bin dat txt xlsx xls "
    "geojson png jpg jpeg gif webp svg ico pdf mp3 mp4 wav woff woff2 ttf otf zip gz tar tgz po mo"
)
_DATA_FOLDERS = _words("data datasets locales i18n translations")
_TOOL_FOLDERS = _words(
    ".claude .codex .gemini .cursor .windsurf .vscode .idea .zed .devcontainer .changeset .git .github .husky"
)
_INERT_NAMES = _words(
    ".gitignore .gitattributes .gitkeep .keep .mailmap .editorconfig .dockerignore .npmignore .cursorrules "
    ".mcp.json codeowners realitycheck.toml realitycheck.config.json .env.example .env.sample .env.template"
)


class _Parts(NamedTuple):
    folders: list[str]
    name: str
    extension: str


def _split(path: str) -> _Parts:
    *folders, name = path.replace("\\", "/").lower().split("/")
    return _Parts(folders, name, name.rpartition(".")[2] if "." in name[1:] else "")


@lru_cache(maxsize=4096)
def language(path: str) -> str:
    """The file's programming language, or "" if unknown. JavaScript and TypeScript are both "js"."""
    return _LANGUAGES.get(_split(path).extension, "")


@lru_cache(maxsize=4096)
def is_artifact(path: str) -> bool:
    """Whether this is the kind of file that running a check leaves behind."""
    folders, name, extension = _split(path)
    if any(folder in _CACHE_FOLDERS or folder.endswith(".egg-info") for folder in folders):
        return True
    if {"fixtures", "testdata", "__fixtures__"}.intersection(folders):
        return False
    if extension in _ARTIFACT_EXTENSIONS or name in _ARTIFACT_NAMES or name.startswith(".coverage."):
        return True
    return _in_output_folder(folders, extension)


def _in_output_folder(folders: list[str], extension: str) -> bool:
    if re.search(
        r"/(?:(?:bin|obj|target)/(?:debug|release)|build/(?:classes|reports|tmp))/", f"/{'/'.join(folders)}/"
    ):
        return True
    for index, folder in enumerate(folders):
        if folder in _SOURCE_ROOTS or folder in _TEST_FOLDERS:
            return "dist" in folders[index:]
        below = folders[index + 1 : index + 2]
        if folder in _OUTPUT_FOLDERS:
            # No build writes these languages straight into its output folder.
            written_by_hand = extension in ("py", "go", "rs", "rb", "sh", "ts", "tsx") and not below
            return folder == "dist" or not (written_by_hand or below == ["src"])
    return False


@lru_cache(maxsize=4096)
def path_kind(path: str) -> PathKind:
    folders, name, extension = _split(path)
    if is_artifact(path) or _is_generated(folders, name):
        return "generated"
    if (
        name in _CONFIG_NAMES
        or re.search(_CONFIG_NAME, name)
        or (folders[-1:] == ["requirements"] and extension == "txt")
    ):
        return "config"
    if _is_test(path, folders, extension):
        return "test"
    if _is_documentation(folders, name, extension):
        return "docs"
    if extension in _DATA_EXTENSIONS or (
        extension in ("json", "xml") and _DATA_FOLDERS.intersection(folders)
    ):
        return "data"
    if extension in _CONFIG_EXTENSIONS or name.startswith("."):
        return "config"
    return "source"


def _is_generated(folders: list[str], name: str) -> bool:
    marked = name.endswith(_GENERATED_ENDINGS) or ".generated." in name
    return marked or name in _LOCK_FILES or not _GENERATED_FOLDERS.isdisjoint(folders)


def _is_test(path: str, folders: list[str], extension: str) -> bool:
    original = path.replace("\\", "/").split("/")
    if extension in _DOC_EXTENSIONS:  # notes on the tests, unless they are what the tests read
        return any("fixtures" in folder or folder == "testdata" for folder in folders)
    if any(folder in _TEST_FOLDERS for folder in folders) or any(f.endswith("Tests") for f in original[:-1]):
        return True
    return (extension in _LANGUAGES or extension == "feature") and bool(re.search(_TEST_NAME, original[-1]))


@lru_cache(maxsize=4096)
def is_test_module(path: str) -> bool:
    """Whether the file holds tests, and so is nothing that other tests rely on."""
    name = path.replace("\\", "/").rpartition("/")[2]
    return bool(language(name) and re.search(_TEST_NAME, name)) and not name.startswith(
        ("conftest", "test_util", "test_helper")
    )


def _is_documentation(folders: list[str], name: str, extension: str) -> bool:
    if extension in _LANGUAGES or extension in _CONFIG_EXTENSIONS:
        return False
    if extension in _DOC_EXTENSIONS or not _DOC_FOLDERS.isdisjoint(folders):
        return True
    return extension in ("", "txt") and re.split(r"[._-]", name)[0] in _LEGAL_AND_NOTES


@lru_cache(maxsize=4096)
def affects_checks(path: str) -> bool:
    """Whether a change to this file could change the result of a test, build or lint run."""
    folders, name, extension = _split(path)
    if name in _INERT_NAMES or name.endswith((".swp", ".orig", ".bak", ".iml", "~")) or is_artifact(path):
        return False
    if not _TOOL_FOLDERS.isdisjoint(folders) and not (extension in _LANGUAGES and ".github" in folders):
        return "worktrees" in folders and affects_checks(
            "/".join([*folders[folders.index("worktrees") + 2 :], name])
        )
    return path_kind(path) != "docs"
