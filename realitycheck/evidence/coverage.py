"""Which files a check speaks for, and which other checks it makes redundant."""

import posixpath
import re
from functools import lru_cache

from realitycheck.evidence.paths import affects_checks, is_test_module, language, path_kind
from realitycheck.evidence.runs import Run
from realitycheck.evidence.timeline import Version, absolute, relative

# By the start of the runner's name. One that is not here, such as make, may check any language.
_RUNNER_LANGUAGES = {
    "python": ("pytest", "unittest", "tox", "nox", "mypy", "pyright", "ruff", "flake8", "pylint"),
    "js": ("npm", "vitest", "jest", "mocha", "node", "playwright", "tsc", "eslint", "biome", "bun", "deno"),
    "rust": ("cargo",),
    "go": ("go", "golangci-lint"),
}
_LANGUAGE_OF = {runner: name for name, runners in _RUNNER_LANGUAGES.items() for runner in runners}
_COMPILE_FIRST = ("go", "cargo", "mvn", "gradle", "dotnet", "swift", "xcodebuild", "sbt")
# Each of these finds faults of its own, so that a pass of one says nothing of another.
_DISTINCT_TOOLS = ("playwright", "cypress", "vitest", "jest", "mypy", "pyright", "ruff", "flake8", "pylint")
_FORMATTER = r"prettier|black|isort|fmt|format"
_SUITE = r"unit|e2e|integration|browser|smoke|acceptance"
_EXCLUSION = r"\bnot |deselect|ignore|exclude|skip|invert|!"
# Where a package keeps its parts: a check aimed inside one still speaks for the package.
_PACKAGE_PARTS = frozenset(("test", "tests", "__tests__", "spec", "specs", "e2e", "src", "lib", "build"))


def runner_language(run: Run) -> str:
    return _LANGUAGE_OF.get(_family(run), "")


def checks_format(run: Run) -> bool:
    return bool(re.search(_FORMATTER, run.check.runner))


def kinds_proved(run: Run) -> frozenset[str]:
    """What a pass shows. Where tests are compiled, it shows that the code builds too."""
    compiles = _family(run) in _COMPILE_FIRST and not checks_format(run)
    return run.check.kinds | {"build", "typecheck"} if compiles else run.check.kinds


def covers(run: Run, version: Version) -> bool:
    path = relative(run.root, version.file)
    if version.root != run.root or not path or not affects_checks(path):
        return False
    own, theirs = runner_language(run), language(path)
    if own and theirs in _RUNNER_LANGUAGES and theirs != own:
        return False
    if _leaves_out_test(run, path):
        return False
    if run.check.packages:
        # A package that lives at the root has no folder to bear its name.
        return _names_a_folder(run, posixpath.dirname(path)) or path.partition("/")[0] in _PACKAGE_PARTS
    scopes = _scopes(run.root, run.folder, run.check.targets, run.check.kinds)
    return any(relative(scope, version.file) is not None for scope in scopes)


def includes(wide: Run, narrow: Run) -> bool:
    """Whether ``wide`` ran everything that ``narrow`` did."""
    if wide.root != narrow.root or not narrow.check.kinds <= kinds_proved(wide):
        return False
    if (wide.check.command, wide.folder) == (narrow.check.command, narrow.folder):
        return True
    if not _has_the_tools(wide, narrow) or not _has_the_filters(wide, narrow):
        return False
    if wide.check.packages or narrow.check.packages:
        return _has_the_packages(wide, narrow) and _has_the_files(wide, narrow)
    outer = _aims(wide)
    if all(any(relative(aim, inner) is not None for aim in outer) for inner in _aims(narrow)):
        return True
    # The same tests, named from another folder.
    is_nested = relative(wide.folder, narrow.folder) is not None or relative(narrow.folder, wide.folder)
    is_named = selection(wide) or (
        narrow.check.filters and not narrow.check.targets and not excludes_some(narrow)
    )
    return bool(is_nested and is_named and _has_the_files(wide, narrow))


def selection(run: Run) -> list[str]:
    """The paths and names that pick out some of the tests. A whole folder of tests is not one."""
    targets = [t for t in run.check.targets if t not in _PACKAGE_PARTS]
    return targets + [_value(one) for one in run.check.filters]


def is_narrowed(run: Run) -> bool:
    return bool(selection(run) or run.check.packages or _suite(run))


def is_aimed_beside(run: Run, version: Version) -> bool:
    """Whether the run took only folders of source, with the tests that they hold, and the file is in none."""
    aims = [relative(run.root, aim) or "" for aim in _aims(run)]
    are_source = all(
        "." not in aim and "/src/" in f"/{aim}" and path_kind(f"{aim}/_") != "test" for aim in aims
    )
    return are_source and all(relative(aim, version.file) is None for aim in _aims(run))


def excludes_some(run: Run) -> bool:
    return any(re.search(_EXCLUSION, one) for one in run.check.filters)


def languages_named(output: str) -> set[str]:
    """The languages of the source files that a run's output speaks of."""
    extensions = set(re.findall(r"\w(\.[a-z]{2,3})\b(?![./])", output))
    return {language(f"file{extension}") for extension in extensions} & _RUNNER_LANGUAGES.keys()


def package_of(root: str, path: str) -> str:
    parts = (relative(root, path) or "").split("/")
    if "." in parts[-1]:
        parts.pop()
    cut = next((index for index, part in enumerate(parts) if part in _PACKAGE_PARTS), len(parts))
    return posixpath.join(root, *parts[:cut]).rstrip("/")


def _family(run: Run) -> str:
    return run.check.runner.partition(":")[0].partition(" ")[0]


def _suite(run: Run) -> str:
    """The part of the tests that a task is named for, as in ``npm run test:e2e``."""
    named = re.search(_SUITE, run.check.runner.partition(":")[2].lower().replace("unittest", ""))
    return named[0] if named else ""


def _value(one_filter: str) -> str:
    value = one_filter.partition(" ")[2] if one_filter.startswith("-") else ""
    return value or one_filter


def _leaves_out_test(run: Run, path: str) -> bool:
    if run.check.kinds == {"build"}:
        return path_kind(path) == "test" and bool(runner_language(run)) and "test" not in run.check.runner
    if run.check.kinds != {"test"} or not is_test_module(path):
        return False
    files = [*run.check.targets, *(one for one in run.check.filters if is_test_module(one))]
    place = absolute(run.root, path)
    return bool(files) and not any(
        relative(absolute(run.folder, file), place) is not None or file.strip("./*") in path for file in files
    )


def _has_the_tools(wide: Run, narrow: Run) -> bool:
    own, theirs = runner_language(wide), runner_language(narrow)
    # A task such as "make test" may run anything, so its output must show what it was that ran.
    if own and own != theirs and (theirs or languages_named(narrow.call["output"]) != {own}):
        return False
    tools = {_family(wide), _family(narrow)}
    if len(tools) == 2 and (tools <= set(_DISTINCT_TOOLS) or tools & {"playwright", "cypress"}):
        return _suite(wide) == "e2e" or _suite(narrow) == "e2e"
    if checks_format(wide) and not checks_format(narrow):
        return False
    suites = _suite(wide), _suite(narrow)
    return suites[0] == suites[1] or suites == ("", "unit") or (not suites[1] and bool(selection(narrow)))


def _has_the_filters(wide: Run, narrow: Run) -> bool:
    if set(wide.check.filters) == set(narrow.check.filters) or not wide.check.filters:
        return True
    # A filter is a pattern, so it takes in every longer name.
    patterns = [part for one in wide.check.filters for part in re.split(r"\|| or ", _value(one)) if part]
    names = [part for one in narrow.check.filters for part in re.split(r"\|| or ", _value(one))]
    names = names or list(narrow.check.targets)
    return bool(names) and not excludes_some(wide) and all(any(p in name for p in patterns) for name in names)


def _has_the_packages(wide: Run, narrow: Run) -> bool:
    if not wide.check.packages:
        is_above = relative(wide.folder, narrow.folder) is not None
        return is_above or (len(narrow.check.packages) == 1 and _names_a_folder(narrow, wide.folder))
    if narrow.check.packages:
        return set(_package_names(narrow)) <= set(_package_names(wide))
    return all(_names_a_folder(wide, relative(narrow.root, aim) or "") for aim in _aims(narrow))


def _has_the_files(wide: Run, narrow: Run) -> bool:
    wanted, named = selection(narrow), selection(wide)
    return not named or (
        bool(wanted)
        and all(
            any(f"/{one}".endswith(f"/{name}") or f"/{name}".endswith(f"/{one}") for name in named)
            for one in wanted
        )
    )


def _package_names(run: Run) -> list[str]:
    return [package.strip(".:^{}*/").rpartition("/")[2] for package in run.check.packages]


def _names_a_folder(run: Run, path: str) -> bool:
    folders = path.split("/")
    return any(name == f or name.endswith(f"-{f}") for name in _package_names(run) for f in folders)


def _aims(run: Run) -> tuple[str, ...]:
    return _located(run.folder, run.check.targets)


@lru_cache(maxsize=1024)
def _located(folder: str, targets: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(absolute(folder, target.removesuffix("/...")) for target in targets) or (folder,)


@lru_cache(maxsize=1024)
def _scopes(root: str, folder: str, targets: tuple[str, ...], kinds: frozenset[str]) -> tuple[str, ...]:
    aims = _located(folder, targets)
    return aims if kinds == {"lint"} else tuple(package_of(root, aim) for aim in aims)
