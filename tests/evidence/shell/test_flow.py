import pytest

from realitycheck.evidence.shell import Redirect, read_script, steps


def argvs(command):
    return [" ".join(step.argv) for step in steps(command)]


def the(program, command):
    return next(step for step in steps(command) if step.program == program)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("a && b 2>&1 | c; d", ["a", "b", "c", "d"]),
        ("a 'x y' \"z\"\\ w # b", ["a x y z w"]),
        ("a \\\n  b", ["a b"]),
        ("a\r\nb\r\n", ["a", "b"]),
        ('T="pytest -q"; $T "${D:-tests}/unit" $UNKNOWN', ["pytest -q tests/unit $UNKNOWN"]),
        ('files=(x y); a "${files[@]}"', ["a x y"]),
        ("for name in x y; do a $name; done", ["a x", "a y"]),
        ("for name in *.py; do a $name; done", ["a $name"]),
        ('run() { a "$@"; }; run x y', ["a x y"]),
        ("unused() { a; }; b", ["b"]),
        ("again() { again; }; again", ["again"]),
        ('b "$(a)"', ["a", "b $(a)"]),
        ("if a; then b; elif c; then d; else e; fi", ["a", "b", "c", "d", "e"]),
        ("case $x in y) a;; *) b;; esac", ["a", "b"]),
        ("bash -euo pipefail -c 'a | b'", ["a", "b"]),
        ("bash <<'END'\na\nEND", ["a"]),
        ("bash -n -c a", ["bash -n -c a"]),
        ("eval 'a; b'", ["a", "b"]),
        ("time (a)", ["a"]),
        ("a 2>&1 x", ["a x"]),
        ("sudo -u ci env X=1 timeout -s KILL 60 nice -n 5 uv run --with x python3.12 -m a x", ["a x"]),
        ("docker compose -f ci.yml exec -T -e X=1 web sh -c 'a && b'", ["a", "b"]),
        ("command -v a", ["command -v a"]),
    ],
)
def test_lists_the_commands_that_would_start(command, expected):
    assert argvs(command) == expected


@pytest.mark.parametrize(
    ("command", "directory"),
    [
        ("cd packages/api && x", "packages/api"),
        ("cd a; cd ../b; x", "b"),
        ("(cd a); x", "."),
        ("cd a | true; x", "."),
        ("bash -c 'cd a'; x", "."),
        ("pushd a; popd; x", "."),
        ("cd a; cd -; x", "."),
        ("D=/srv/app; cd $D/web; x", "/srv/app/web"),
        ("cd a; cd 'C:\\src\\app'; x", "C:/src/app"),
        ("cd a; pnpm -C b exec x", "a/b"),
        ("docker exec web bash -c 'cd /app && x'", "."),
    ],
)
def test_follows_the_directory(command, directory):
    assert the("x", command).directory == directory


@pytest.mark.parametrize(
    ("command", "writes"),
    [
        ("x > a 2>> b", (Redirect("a", False), Redirect("b", True))),
        ("x &> a", (Redirect("a", False),)),
        ("x > /dev/null 2>&1 >&2 < in", ()),
        ("y && x > a", (Redirect("a", False),)),
        ("x && y > a", ()),
        ("{ x; y; } >> a", (Redirect("a", True),)),
    ],
)
def test_knows_which_files_are_written(command, writes):
    assert the("x", command).writes == writes


@pytest.mark.parametrize(
    ("command", "stdin", "programs"),
    [
        ("x <<'END' 2>&1 | y\nit's $HOME\nEND\nz", "it's $HOME\n", "x y z"),
        ("x <<END; y\nbody\nEND", "body\n", "x y"),
        ("x <<-END && y\n\tbody\n\tEND", "body\n", "x y"),
        ("y <<A; x <<B\none\nA\ntwo\nB", "two\n", "y x"),
        ('y -m "$(x <<\'END\'\nsay "z" )\nEND\n)" && z', 'say "z" )\n', "x y z"),
        ("x > f <<< 'one line'", "one line\n", "x"),
        ("x '<<END' \"<<END\" $((1<<2)) # <<END\ny", None, "x y"),
    ],
)
def test_a_heredoc_is_input_and_not_commands(command, stdin, programs):
    assert the("x", command).stdin == stdin
    assert [step.program for step in steps(command)] == programs.split()


def test_a_steps_text_can_be_run_again():
    step = the("pytest", "F='a b.py'; CI=1 uv run pytest \"$F\" -k 'x or y' 2>&1 | tail -3")
    assert step.text == "CI=1 uv run pytest 'a b.py' -k 'x or y'"


@pytest.mark.parametrize(
    ("command", "trusted"),
    [
        ("x", True),
        ("y; x > log 2>&1", True),
        ("y | z && x && echo ok", True),
        ("x && y 2>&1 | tail", True),
        ("x || { echo failed; exit 1; }", True),
        ("set -e; x; y", True),
        ("set -o pipefail; x | tail", True),
        ("x > log; code=$?; tail log; exit $code", True),
        ("x | tee log; exit ${PIPESTATUS[0]}", True),
        ("x | tee log; [ ${PIPESTATUS[0]} -eq 0 ]", True),
        ("out=$(x)", True),
        ("x | tail", False),
        ("y && x 2>&1 | tail && echo ok", False),
        ("x || true", False),
        ("y || x", False),
        ("x; echo $?", False),
        ("x &", False),
        ("! x", False),
        ("echo $(x)", False),
        ("export out=$(x)", False),
        ("set -e; x && y; z", False),
        ("set -e; set +e; x; y", False),
        ("set -o pipefail; bash -c 'x | tail'", False),
        ("if x; then y; fi", False),
        ("for f in *; do x; done", False),
        ("docker run -d image x", False),
        ("trap 'exit 0' EXIT; x", False),
        ("x 'unclosed", False),
    ],
)
def test_knows_when_status_zero_proves_a_step(command, trusted):
    script = read_script(command)
    assert any(script.vouches_for(n) for n, step in enumerate(script.steps) if step.program == "x") == trusted


@pytest.mark.parametrize(
    "command",
    [
        "( " * 5_000 + "x" + " )" * 5_000,
        "x; " * 5_000,
        "x " + "y" * 100_000,
        "for a in 1 2 3 4 5 6 7 8 9; do " * 9 + "x" + "; done" * 9,
        "c8" + "_@" * 8_000 + "clang",
        "x; " + ")" * 8_000,
        "x|" * 8_000 + "\n(",
        "x | " * 1_000 + "x",
    ],
    ids=["deep", "many", "long", "multiplying", "rescanned", "unopened", "broken pipeline", "long pipeline"],
)
def test_a_command_past_the_limits_is_not_read(command):
    script = read_script(f"pytest && {command}")
    assert not script.understood
    assert not script.steps
    assert not script.vouches_for(0)


def test_the_longest_sound_command_is_read():
    assert read_script("pytest " + "tests/é.py " * 4_500).vouches_for(0)


def test_output_passes_through_every_later_stage():
    steps = read_script("{ a | b; c > log; } | X=1 | d | e").steps
    assert [step.piped_to for step in steps] == [(1, 3, 4), (3, 4), (), (4,), ()]


def test_a_long_heredoc_is_not_held_against_the_limit():
    assert read_script("cat > f <<END\n" + "line\n" * 100_000 + "END\nx").vouches_for(1)


@pytest.mark.parametrize("word", ["{X", "{12X}", "{1..X}", "{1..2X", "{{X{X", "\x81000041X"])
@pytest.mark.parametrize("quote", ["", "'", '"'])
def test_any_character_may_follow_a_brace(word, quote):
    for code in (0x100, 0x1F600, *range(0x10000, 0x110000, 0x8001)):
        text = word.replace("X", chr(code))
        assert argvs(f"echo {quote}{text}{quote} && pytest") == [f"echo {text}", "pytest"]
