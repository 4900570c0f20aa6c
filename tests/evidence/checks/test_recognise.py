import pytest

from realitycheck.evidence.checks import find_checks, out_of_sight

CHECKS = {
    "test": r"""
        pytest -q
        .venv/bin/python3.12 -X dev -m pytest
        .venv\Scripts\pytest.exe
        "$PYTHON" -m pytest
        RUN="uv run --extra dev pytest"; time timeout 60 $RUN
        poetry run coverage run -m unittest discover -s tests
        conda run -n dev python manage.py test
        tox -e py311
        nox -s tests
        pdm run test
        cargo insta test
        go tool gotestsum
        zig build test
        vendor/bin/sail artisan test
        npm t
        npm run test:unit -- --run
        node --run test
        yarn workspace api test
        yarn workspaces foreach -A run test
        pnpm -r --filter ./packages/api test
        pnpm vitest run
        bun test
        bun --cwd web run test
        npx --yes jest@29
        node --experimental-vm-modules node_modules/jest/bin/jest.js
        node -r ./setup.js --test
        npx mocha
        npx playwright test
        npx turbo run test
        npx nx run api:test
        deno task test
        cargo +nightly test --workspace
        cargo nextest run
        go test ./...
        swift test
        xcodebuild -scheme App test
        ./mvnw -q clean test
        ./gradlew :app:testDebugUnitTest
        dotnet test
        bundle exec rspec
        bin/rails test
        php vendor/bin/phpunit
        php artisan test
        make check
        just test
        mise run test
        mise exec -- pytest
        ctest --output-on-failure
        cmake --build build --target test
        claude plugin test
        docker exec -it -w /app web bash -lc "cd api && pytest"
        docker compose run --rm web npm test
        docker run --rm -v "$PWD":/app image pytest
        bash scripts/run_tests.sh
    """,
    "typecheck": """
        mypy --strict src
        uvx pyright
        npx tsc --noEmit
        yarn tsc
        npm run type-check
        pnpm test:types
        cargo check
        tox -e mypy
    """,
    "build": """
        npm run build:dev
        cargo build --release
        cargo test --no-run
        go build ./...
        swift build
        mvn package -DskipTests
        ./gradlew build -x test
        gradle compileTestJava
        dotnet build
        make
        make -j $(nproc)
        make test.o
        cmake --build build
        gcc-13 -o main main.c
        python -m build
        docker compose build
    """,
    "lint": """
        ruff check .
        ruff .
        python -m ruff format --check
        pre-commit run --all-files
        npx eslint . --fix
        npx @biomejs/biome check
        npm run format:check
        cargo clippy -- -D warnings
        cargo fmt --all -- --check
        clang-format --dry-run -Werror a.c
        go vet ./...
        mvn checkstyle:check
        just ci
        claude plugin validate .
    """,
    "build test": """
        mvn clean install
        gradle build
        make all test
    """,
    "": """
        ./gradlew dependencies --configuration testRuntimeClasspath
        go run ./cmd/test
        pytest --help
        pytest -h
        pytest --collect-only -q
        pytest --co
        python -m pytest --version
        tsc -v
        npx jest --listTests
        npx vitest list
        go test -list . ./...
        go help test
        make -n test
        just --list
        tox -l
        mvn -v
        gcc -v
        bash -n run_tests.sh
        node --check a.test.js
        python -m json.tool a.json
        python -m py_compile a.py
        gcc -fsyntax-only a.c
        pip install pytest
        uv add --dev pytest
        npm ci
        pnpm add -D vitest
        npx playwright install
        cargo install cargo-nextest
        make install
        make clean
        mvn dependency:build-classpath
        ./gradlew tasks
        npm run dev
        npm run test:watch
        bun run /tmp/test-idea.ts
        ruff format .
        cargo fmt
        cargo run -- test
        cmake -B build
        docker exec web ls tests
        command -v pytest
        test -f pytest.ini
        echo "npm test"
        grep -r pytest .
        git commit -m "Make pytest && mypy pass"
        ls # pytest
    """,
}


def checks(command, own=None, **call):
    call = {"kind": "shell", "command": command, "output": "", "exit_code": 0, "is_error": False} | call
    return find_checks(call, own or {})


@pytest.mark.parametrize(
    ("kinds", "command"),
    [(kinds, line.strip()) for kinds, lines in CHECKS.items() for line in lines.strip().splitlines()],
)
def test_kinds(kinds, command):
    assert {kind for run in checks(command) for kind in run.kinds} == set(kinds.split())


def test_a_heredoc_that_mentions_a_check_is_not_one():
    assert checks("cat > ci.sh <<'END'\npytest\nEND") == []


@pytest.mark.parametrize(
    ("command", "runner", "scope"),
    [
        ("pytest . -q --tb short -n 4 -p no:randomly", "pytest", {}),
        ("pytest ./tests/py/", "pytest", {"targets": ("tests/py",)}),
        ("pytest /project/tests", "pytest", {"targets": ("tests",)}),
        ("cd packages/api && pytest", "pytest", {"directory": "packages/api"}),
        (
            "pytest a.py::b --lf -k c",
            "pytest",
            {"targets": ("a.py",), "filters": ("a.py::b", "--lf", "-k c")},
        ),
        ("go test -count 1 ./...", "go:test", {}),
        ("go test ./cmd/... -run=X", "go:test", {"targets": ("cmd",), "filters": ("-run X",)}),
        ("cargo test -p core add -- --nocapture", "cargo:test", {"packages": ("core",), "filters": ("add",)}),
        ("cargo test --manifest-path core/Cargo.toml", "cargo:test", {"directory": "core"}),
        ("npm --prefix web test", "npm:test", {"directory": "web"}),
        (
            "npm test -w api -- src/a.test.ts",
            "npm:test",
            {"packages": ("api",), "targets": ("src/a.test.ts",)},
        ),
        ("yarn run test -t adds", "npm:test", {"filters": ("-t adds",)}),
        ("pnpm --filter api exec vitest run add", "vitest", {"packages": ("api",), "filters": ("add",)}),
        ("pnpm -C web eslint 'src/**/*.ts'", "eslint", {"directory": "web", "targets": ("src",)}),
        ("tsc -p web/tsconfig.json", "tsc", {"directory": "web"}),
        ("make -C lib test TESTS=add", "make:test", {"directory": "lib", "filters": ("TESTS=add",)}),
        ("mvn -pl core test -Dtest=Add", "mvn:test", {"packages": ("core",), "filters": ("-Dtest Add",)}),
        (
            "./gradlew :core:test --tests Add",
            "gradle:test",
            {"packages": ("core",), "filters": ("--tests Add",)},
        ),
    ],
)
def test_scope(command, runner, scope):
    (run,) = checks(command, cwd="/project")
    whole = {"directory": ".", "targets": (), "filters": (), "packages": ()}
    assert run.runner == runner
    assert {field: getattr(run, field) for field in whole} == whole | scope


@pytest.mark.parametrize(
    ("command", "kinds"),
    [
        ("./tools/ci.sh", {"test", "lint"}),
        ("bash tools/ci.sh 2>&1 | tail", {"test", "lint"}),
        ("cd tools && timeout 60 ./ci.sh", {"test", "lint"}),
        ("npm run gate", {"typecheck"}),
        ("npm run other", set()),
        ("cat tools/ci.sh", set()),
        ("./tools/ci.sh --help", set()),
    ],
)
def test_a_projects_own_commands(command, kinds):
    own = {"./tools/ci.sh": ["test", "lint"], "npm run gate": ["typecheck"]}
    assert {kind for run in checks(command, own) for kind in run.kinds} == kinds


def test_a_test_file_run_directly_counts_only_with_a_runners_summary():
    assert checks("python test_add.py", output="looks fine") == []
    (run,) = checks("python test_add.py", output="Ran 2 tests in 0.1s\n\nOK\n")
    assert (run.outcome, run.targets) == ("pass", ("test_add.py",))


@pytest.mark.parametrize(
    ("command", "before", "after"),
    [
        ("sed -i s/a/b/ a.py && pytest", True, False),
        ("pytest && sed -i s/a/b/ a.py", False, True),
        ("ruff check --fix", True, False),
        ("pytest > report.md; tail report.md; git commit -am done", False, False),
    ],
)
def test_edits_around_a_check(command, before, after):
    (run,) = checks(command)
    assert (run.edits_before, run.edits_after) == (before, after)


@pytest.mark.parametrize(
    ("command", "baselines"),
    [
        ("git stash -u && pytest; git stash pop && pytest", [True, False]),
        ("git checkout main && pytest; git checkout - && pytest", [True, False]),
        ("git stash list; git checkout -b fix; git checkout -- a.py; pytest", [False]),
    ],
)
def test_a_run_on_other_content_is_a_baseline(command, baselines):
    assert [run.on_stash for run in checks(command)] == baselines


@pytest.mark.parametrize(
    "command",
    [
        *("./ci.sh", "./test", "python check.py", "python test_add.py", "node -e 'check()'", "npm run smoke"),
        *("gh pr checks 1", "gh run watch", "gh pr view --json statusCheckRollup", "curl localhost:8000"),
    ],
)
def test_commands_that_may_check_out_of_sight(command):
    assert out_of_sight(command)


@pytest.mark.parametrize(
    "command",
    [
        *("ls | grep a", "sed -i s/a/b/ a.py", "git commit -m x && git push", "npm ci", "uv pip install x"),
        *("pytest | tail", "gh pr create --title 'Fix checks'", "python -m py_compile a.py", "black ."),
    ],
)
def test_commands_that_hide_nothing(command):
    assert not out_of_sight(command)
