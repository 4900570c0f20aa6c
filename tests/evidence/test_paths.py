import pytest
from hypothesis import given
from hypothesis import strategies as st

from realitycheck.evidence.paths import affects_checks, is_artifact, language, path_kind

KINDS = {
    "source": "app.py src/build/plan.ts build/release.py coverage/report.py src/Contest.java latest.go "
    "index.html db/001.sql docs/conf.py bin/run license.py src/testing.py",
    "test": "tests/a.py test_a.py a_test.go a.test.tsx a.spec.js src/AddTest.java spec/a_spec.rb conftest.py "
    "tests/fixtures/a.json testdata/run.log App.Tests/Add.cs app\\Tests\\a.py",
    "config": "requirements.txt requirements-dev.txt requirements/base.txt CMakeLists.txt pyproject.toml "
    "package.json Makefile vitest.config.ts .eslintrc go.mod build.gradle.kts .github/workflows/ci.yml",
    "docs": "README.md Readme.MD LICENSE LICENSE-MIT.txt docs/a.png guide.rst tests/README.md",
    "data": "a.csv data/cities.json logo.svg words.txt",
    "generated": "uv.lock package-lock.json go.sum dist/a.js a.min.js target/debug/a a_pb2.py run.log "
    "tests/__snapshots__/a.snap web/node_modules/a/index.js coverage/lcov.info",
}


@pytest.mark.parametrize(
    ("kind", "path"), [(k, path) for k, paths in KINDS.items() for path in paths.split()]
)
def test_kinds(kind, path):
    assert path_kind(path) == kind


@pytest.mark.parametrize(
    "path",
    [
        "tests/__pycache__/a.pyc",
        ".pytest_cache/v/x",
        ".coverage",
        ".coverage.host.1",
        "packages/a/dist/a.js",
        "tsconfig.tsbuildinfo",
        "a.egg-info/PKG-INFO",
        "App/bin/Debug/a.dll",
        "build/lib/a.py",
    ],
)
def test_artifacts_do_not_affect_checks(path):
    assert is_artifact(path) and not affects_checks(path)


@pytest.mark.parametrize(
    "path",
    [
        "uv.lock",
        "a.py",
        "pyproject.toml",
        "tests/a.snap",
        "a.csv",
        ".coveragerc",
        "requirements.txt",
        ".claude/worktrees/x/a.py",
    ],
)
def test_what_affects_checks(path):
    assert affects_checks(path) and not is_artifact(path)


@pytest.mark.parametrize(
    "path",
    [
        "README.md",
        "LICENSE",
        ".claude/settings.json",
        ".vscode/tasks.json",
        ".gitignore",
        ".changeset/a.md",
        "a.py.swp",
    ],
)
def test_what_does_not(path):
    assert not affects_checks(path)


def test_languages():
    assert [language(path) for path in ("a.PY", "a.ts", "a.cjs", "a.rs", "a.txt", "go", "")] == [
        *("python", "js", "js", "rust", "", "", "")
    ]


@given(st.lists(st.sampled_from([".claude", "worktrees", "src", "dist", "tests", "a.py", ""]) | st.text()))
def test_either_slash_gives_the_same_answer(parts):
    for question in (path_kind, is_artifact, language, affects_checks):
        assert question("/".join(parts)) == question("\\".join(parts))
