"""Which files a check speaks for, and which other checks it makes redundant."""

import posixpath

from realitycheck.evidence.paths import affects_checks, language
from realitycheck.evidence.runs import Run
from realitycheck.evidence.timeline import Version, absolute, relative

# By the start of the runner's name. One that is not here, such as make, may check any language.
_RUNNER_LANGUAGES = {
    "python": ("pytest", "unittest", "tox", "nox", "mypy", "pyright", "ruff", "flake8", "pylint"),
    "js": ("npm", "vitest", "jest", "mocha", "node", "playwright", "tsc", "eslint", "biome", "bun", "deno"),
    "rust": ("cargo",),
    "go": ("go", "golangci-lint"),
}
# Where a package keeps its parts: a check aimed inside one still speaks for the package.
_PACKAGE_PARTS = frozenset(("test", "tests", "__tests__", "spec", "specs", "e2e", "src", "lib", "build"))


def runner_language(run: Run) -> str:
    family = run.check.runner.partition(":")[0].partition(" ")[0]
    return next((name for name, runners in _RUNNER_LANGUAGES.items() if family in runners), "")


def covers(run: Run, version: Version) -> bool:
    path = relative(run.root, version.file)
    if version.root != run.root or not path or not affects_checks(path):
        return False
    own, theirs = runner_language(run), language(path)
    if own and theirs in _RUNNER_LANGUAGES and theirs != own:
        return False
    if run.check.packages:
        folders = path.split("/")[:-1]
        names = [package.strip(".:^{}*").rpartition("/")[2] for package in run.check.packages]
        return any(name == folder or name.endswith(f"-{folder}") for name in names for folder in folders)
    return any(relative(scope, version.file) is not None for scope in _scopes(run))


def includes(wide: Run, narrow: Run) -> bool:
    """Whether ``wide`` ran everything that ``narrow`` did."""
    if wide.root != narrow.root or not narrow.check.kinds <= wide.check.kinds:
        return False
    if runner_language(wide) not in ("", runner_language(narrow)):
        return False
    for selectors, narrower in (
        (wide.check.filters, narrow.check.filters),
        (wide.check.packages, narrow.check.packages),
    ):
        if selectors and not (narrower and set(narrower) <= set(selectors)):
            return False
    return all(any(relative(outer, inner) is not None for outer in _aims(wide)) for inner in _aims(narrow))


def _aims(run: Run) -> list[str]:
    return [absolute(run.folder, target.removesuffix("/...")) for target in run.check.targets] or [run.folder]


def _scopes(run: Run) -> list[str]:
    if run.check.kinds == {"lint"}:
        return _aims(run)
    return [_package_of(run.root, aim) for aim in _aims(run)]


def _package_of(root: str, aim: str) -> str:
    parts = (relative(root, aim) or "").split("/")
    if "." in parts[-1]:
        parts.pop()
    cut = next((index for index, part in enumerate(parts) if part in _PACKAGE_PARTS), len(parts))
    return posixpath.join(root, *parts[:cut]).rstrip("/")
