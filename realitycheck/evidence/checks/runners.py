"""The programs that are checks, by program name or by program and subcommand."""

from typing import Literal, NamedTuple

from realitycheck.evidence.shell.model import word_set


class Runner(NamedTuple):
    """Lists of words are separated by spaces."""

    kinds: str
    formats: str = ""  # names in formats/; empty for any
    values: str = ""  # options that take a value, beyond COMMON_VALUES
    filters: str = ""  # options whose value selects tests or rules
    switches: str = ""  # options that select without a value
    packages: str = ""
    directory: str = ""  # options that name the project's folder, or a file in it
    only_with: str = ""  # it is a check only with one of these words
    never_with: str = ""
    operands: Literal["paths", "names", "either", "ignored"] = "paths"
    quiet: bool = False  # it ends without a summary when all is well
    alias: str = ""  # the runner that it is another name for


NEVER_WITH = (
    "--help -help --version -version --collect-only --collectonly --dry-run --list --list-tests "
    "--listTests --init --showConfig --show-config --print-config --watch --watchAll"
)
COMMON_VALUES = (
    "--config --config-file --reporter --reporters --format --output --output-file --output-format --timeout "
    "--jobs -j --workers --maxWorkers --max-workers --retries --seed --cache-dir --log-level --require "
    "--max-warnings --target --profile --features --configuration --verbosity --exclude"
)

_PYTEST = Runner(
    "test",
    "pytest pytest-dots",
    "-c -o -p -n -W -r --tb --maxfail --rootdir --cov --cov-report --cov-config --cov-fail-under --durations "
    "--junitxml --junit-xml --basetemp --dist --import-mode --color --capture --ds --log-cli-level --reruns",
    filters="-k -m --deselect --ignore --ignore-glob",
    switches="--lf --last-failed --sw --stepwise --testmon",
    never_with="--co --fixtures --markers --setup-plan --setup-only -V",
    alias="pytest",
)
_UNITTEST = Runner(
    "test", "unittest unittest-end pytest", "-t --settings --parallel -s", "-k -p --tag", operands="either"
)
_JS_TEST = Runner(
    "test",
    "",
    "-c -r -R --environment --env --pool --testTimeout --import --loader --node-option "
    "--test-reporter --mode",
    filters="-t --testNamePattern --testPathPattern --testPathPatterns --testPathIgnorePatterns -g --grep "
    "--grep-invert --fgrep --match -m --test-name-pattern --shard --filter --exclude --spec",
    switches="--changed --onlyChanged --onlyFailures --last-failed --lastCommit --only-changed",
    packages="--project --selectProjects",
    directory="--root --rootDir",
    never_with="--clearCache --ui",
    operands="either",
)
_TSC = Runner(
    "typecheck",
    "tsc",
    "--outDir --lib --module --moduleResolution --jsx --types --rootDir",
    directory="-p --project",
    never_with="-v -w --listFilesOnly --clean",
    quiet=True,
    alias="tsc",
)
_CARGO = Runner(
    "build",
    "rustc cargo-errors",
    "-F -D -W -A --target-dir --message-format --test-threads --color",
    filters="--test --bin --example --bench --skip -E --exclude",
    switches="--lib --doc --bins --ignored",
    packages="-p --package",
    directory="--manifest-path",
    never_with="-V",
    operands="names",
)
_CARGO_TEST = _CARGO._replace(kinds="test", formats="cargo nextest rustc cargo-errors", alias="cargo:test")
_GO = Runner(
    "build",
    "gobuild",
    "-o -p -tags -count -timeout -parallel -coverprofile -covermode -coverpkg -ldflags -gcflags -mod -cpu "
    "-benchtime -fuzztime -f",
    filters="-run -skip -bench -fuzz",
    switches="-short",
    directory="-C",
    never_with="-list -n",
    quiet=True,
)
_GO_TEST = _GO._replace(kinds="test", formats="go gobuild", quiet=False, alias="go:test")
_COMPILER = Runner(
    "build",
    "cc rustc",
    "-o -I -L -D -x -include -isystem -cp -classpath -d --edition -C",
    never_with="-E -M -MM -fsyntax-only -V -vV --print --explain",
    quiet=True,
)
_SWIFT = Runner("build", "swift cc", "-c", "--filter --skip", directory="--package-path", operands="ignored")
_DOTNET = Runner("build", "dotnet", "-c -f -v -o -r -l --logger --framework", "--filter")
_PHPUNIT = Runner("test", "phpunit", "-c -d", "--filter --group --exclude-group --testsuite")
_BUILD = Runner("build", operands="ignored")
_TEST = Runner("test", filters="--filter -n --name", operands="either")
_LINT = Runner("lint", values="-c -f --ext --ignore --ignore-path", filters="--select", quiet=True)
_FORMAT_CHECK = _LINT._replace(only_with="--check --check-only --diff --list-different --dry-run --lint")
_TYPES = Runner("typecheck", values="--python-version --tsconfig --level")

RUNNERS: dict[str, Runner] = {
    # Python
    **dict.fromkeys(("pytest", "py.test"), _PYTEST),
    **dict.fromkeys(("unittest", "nose2", "nosetests", "manage.py test", "django test"), _UNITTEST),
    **dict.fromkeys(("django-admin test", "setup.py test"), _UNITTEST),
    "hatch test": _PYTEST,
    "doctest": Runner("test", "doctest", quiet=True),
    "tox": Runner("test", "", "-c", "-e -m -f", never_with="-l -a list l config --notest --listenvs devenv"),
    "nox": Runner("test", "", "-f", "-s -e --session --sessions -k -t -p", never_with="-l --list-sessions"),
    "mypy": _TYPES._replace(formats="mypy", packages="-p -m --package --module", never_with="-V"),
    **dict.fromkeys(
        ("pyright", "basedpyright"), _TYPES._replace(formats="pyright", directory="-p --project")
    ),
    **dict.fromkeys(("ty check", "pyrefly check", "pyre check", "dmypy run", "pytype"), _TYPES),
    "ruff check": _LINT._replace(formats="ruff", never_with="--show-settings --show-files --fix-only"),
    "ruff format": _FORMAT_CHECK._replace(formats="black"),
    "ruff": _LINT._replace(
        formats="ruff", never_with="rule config linter clean version server help analyze", alias="ruff:check"
    ),
    "black": _FORMAT_CHECK._replace(formats="black"),
    "isort": _FORMAT_CHECK,
    **dict.fromkeys(("flake8", "pyflakes", "pycodestyle", "pydocstyle", "pylint", "bandit"), _LINT),
    **dict.fromkeys(("lint-imports", "twine check", "manage.py check", "codespell"), _LINT),
    **dict.fromkeys(("pre-commit run", "prek run"), Runner("lint", "pre-commit", "-c", operands="either")),
    **dict.fromkeys(("uv build", "poetry build", "hatch build", "maturin build", "mkdocs build"), _BUILD),
    **dict.fromkeys(
        ("setup.py build", "setup.py build_ext", "setup.py bdist_wheel"), _BUILD._replace(quiet=True)
    ),
    **dict.fromkeys(("setup.py sdist", "build", "sphinx-build", "cythonize"), _BUILD),
    # JavaScript and TypeScript
    "vitest": _JS_TEST._replace(formats="vitest", never_with="list init watch dev --ui -v"),
    "jest": _JS_TEST._replace(formats="jest"),
    "mocha": _JS_TEST._replace(
        formats="mocha node", filters="-g --grep -f --fgrep", values=_JS_TEST.values + " -t"
    ),
    "ava": _JS_TEST._replace(formats="ava node"),
    "playwright test": _JS_TEST._replace(formats="playwright"),
    "bun test": _JS_TEST._replace(formats="bun", directory="--cwd"),
    "deno test": _JS_TEST._replace(formats="deno tsc"),
    **dict.fromkeys(
        ("node", "tsx"), _JS_TEST._replace(formats="node", only_with="--test", alias="node:test")
    ),
    **dict.fromkeys(
        ("jasmine", "tap", "uvu", "karma start", "cypress run", "ng test", "testem ci"), _JS_TEST
    ),
    **dict.fromkeys(("react-scripts test", "hardhat test", "bats", "qunit", "borp"), _JS_TEST),
    **dict.fromkeys(("tsc", "vue-tsc", "tsgo"), _TSC),
    **dict.fromkeys(("tsd", "deno check"), _TYPES._replace(quiet=True)),
    **dict.fromkeys(("svelte-check", "astro check", "flow check", "tstyche", "nuxi typecheck"), _TYPES),
    **dict.fromkeys(("eslint", "xo", "stylelint"), _LINT._replace(formats="eslint", never_with="-v")),
    **dict.fromkeys(("biome check", "biome lint", "biome ci"), _LINT._replace(formats="biome")),
    "biome format": _LINT._replace(formats="biome", never_with="--write --fix"),
    "prettier": _LINT._replace(formats="prettier", only_with="--check -c --list-different -l", values=""),
    **dict.fromkeys(("oxlint", "standard", "knip", "publint", "deno lint", "next lint", "ng lint"), _LINT),
    **dict.fromkeys(("dprint check", "markdownlint", "markdownlint-cli2"), _LINT),
    "deno fmt": _FORMAT_CHECK,
    **dict.fromkeys(
        ("vite build", "next build", "nuxt build", "astro build", "ng build", "bun build"), _BUILD
    ),
    **dict.fromkeys(
        ("webpack", "rollup", "esbuild", "tsup", "tsdown"), _BUILD._replace(never_with="serve -w")
    ),
    # Rust and Go
    **dict.fromkeys(("cargo test", "cargo t", "cargo tarpaulin", "cargo llvm-cov"), _CARGO_TEST),
    "cargo insta test": _CARGO_TEST,
    "cargo nextest": _CARGO_TEST._replace(only_with="run r"),
    **dict.fromkeys(("cargo build", "cargo b", "cargo doc"), _CARGO),
    **dict.fromkeys(("cargo check", "cargo c"), _CARGO._replace(kinds="typecheck")),
    "cargo clippy": _CARGO._replace(kinds="lint"),
    **dict.fromkeys(("cargo fmt", "rustfmt"), _FORMAT_CHECK._replace(formats="rustfmt", packages="-p")),
    **dict.fromkeys(("go test", "gotestsum"), _GO_TEST),
    "go build": _GO,
    **dict.fromkeys(("go vet", "staticcheck"), _GO._replace(kinds="lint")),
    "golangci-lint run": _LINT._replace(formats="golangci gobuild"),
    **dict.fromkeys(
        ("gofmt", "goimports", "gofumpt"),
        Runner("lint", "gofmt", only_with="-l -d", never_with="-w", quiet=True),
    ),
    # Other compiled languages
    **dict.fromkeys(("gcc", "g++", "cc", "c++", "clang", "clang++", "rustc", "javac", "kotlinc"), _COMPILER),
    **dict.fromkeys(("swiftc", "gfortran", "nvcc", "ghc", "ocamlopt", "coqc"), _COMPILER),
    "cmake": _BUILD._replace(only_with="--build", directory="--build", never_with="clean install"),
    "ctest": Runner(
        "test", "ctest", "-C", "-R -E -L -LE", "--rerun-failed", "", "--test-dir", "", "-N", "ignored"
    ),
    "ninja": _BUILD._replace(directory="-C", never_with="-t -n clean install", quiet=True),
    "swift build": _SWIFT,
    "swift test": _SWIFT._replace(kinds="test", formats="xctest cc", never_with="list"),
    "xcodebuild": _BUILD._replace(never_with="-list -showsdks -showBuildSettings -showdestinations"),
    **dict.fromkeys(("dotnet build", "dotnet publish", "msbuild"), _DOTNET),
    "dotnet test": _DOTNET._replace(kinds="test", formats="vstest dotnet"),
    "dotnet format": _LINT._replace(only_with="--verify-no-changes"),
    **{
        f"{name} build": _BUILD
        for name in word_set("zig dune stack cabal bazel flutter forge lake docker podman")
    },
    **{
        f"{name} test": _TEST
        for name in word_set("zig dune stack cabal bazel flutter forge dart meson mix lein")
    },
    "zig build test": _TEST._replace(quiet=True),
    **dict.fromkeys(("meson compile", "mix compile", "docker-compose build"), _BUILD),
    **dict.fromkeys(
        ("swiftlint", "ktlint", "clang-tidy", "cppcheck", "dart analyze", "flutter analyze"), _LINT
    ),
    "clang-format": _FORMAT_CHECK,
    # Ruby, PHP and Perl
    "rspec": Runner("test", "rspec", "-f -r -I", "-e --example -t --tag", "--only-failures --next-failure"),
    **dict.fromkeys(("rails test", "dune runtest", "prove"), _TEST),
    **dict.fromkeys(("rubocop", "standardrb", "phpcs", "mix credo"), _LINT),
    **dict.fromkeys(("phpunit", "pest", "paratest", "artisan test"), _PHPUNIT),
    **dict.fromkeys(("phpstan", "psalm", "srb tc"), _TYPES),
    # Validators
    "claude plugin test": Runner("test"),
    "claude plugin validate": Runner("lint", "plugin"),
    **dict.fromkeys(("shellcheck", "actionlint", "yamllint", "hadolint", "ansible-lint", "tflint"), _LINT),
    **dict.fromkeys(
        ("terraform validate", "helm lint", "buf lint", "sqlfluff lint", "prisma validate"), _LINT
    ),
    "terraform fmt": _LINT._replace(only_with="-check"),
}
