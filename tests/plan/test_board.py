"""The fold alone, on events such as a capture holds."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from realitycheck.assumptions import wording as assumption_wording
from realitycheck.assumptions.book import book_of
from realitycheck.config.schema import defaults
from realitycheck.evidence.derive import Evidence
from realitycheck.plan import wording
from realitycheck.plan.board import board_of
from tests.support.plans import plan, task

PASSED, FAILED = "===== 3 passed in 0.1s =====", "===== 1 failed, 2 passed in 0.1s ====="


def event(action, kind="plan", **data):
    return {"kind": kind, "action": action, "data": data, "root": "/p"}


def shell(command, exit_code=0, output="", **fields):
    call = {"kind": "shell", "command": command, "output": output, "exit_code": exit_code, "root": "/p"}
    return {**call, "is_error": bool(exit_code), "cwd": "/p", **fields}


def edit(path, old, new, at=1.0, **fields):
    changes = {path: {"old": old, "new": new, "at": at}}
    return {"kind": "edit", "paths": [f"/p/{path}"], "root": "/p", "changes": changes, **fields}


def evidence(events):
    return Evidence(events, {}, defaults()["checks"])


def done(verify):
    proposal = event("propose", plan=plan(task("a", "src", verify=verify)))
    return [proposal, event("approve"), event("start", task="a"), event("done", task="a")]


def after(verify, *events):
    return board_of(evidence([*done(verify), *events])).tasks["a"]


@pytest.mark.parametrize(
    ("verify", "call", "state"),
    [
        ("./v.sh", shell("./v.sh"), "verified"),
        ("./v.sh", shell("./v.sh", 3), "failed"),
        ("./v.sh", shell("cd /p && timeout 60 ./v.sh 2>&1"), "verified"),
        ("./v.sh", shell("cd /p && ./v.sh", 1), "failed"),
        ("./v.sh", shell("./v.sh && echo ok"), "verified"),
        ("./v.sh", shell("set -o pipefail; ./v.sh | tail"), "verified"),
        ("./v.sh", shell("./v.sh | tail"), "done"),
        ("./v.sh", shell("./v.sh || true"), "done"),
        ("./v.sh", shell("./v.sh; echo ok"), "done"),
        ("./v.sh", shell("true || ./v.sh"), "done"),
        ("./v.sh", shell("./v.sh &"), "done"),
        ("./v.sh", shell("! ./v.sh"), "done"),
        ("./v.sh", shell("echo ./v.sh"), "done"),
        ("./v.sh", shell("./v.sh --quick"), "done"),
        ("./v.sh", shell("SKIP=1 ./v.sh"), "done"),
        ("./v.sh", shell("cd other && ./v.sh"), "done"),
        ("./v.sh", shell("./v.sh", cwd="/p/other"), "done"),
        ("./v.sh", shell("./setup && ./v.sh", 1), "done"),
        ("./v.sh", shell("git stash && ./v.sh && git stash pop"), "done"),
        ("./v.sh", shell("./v.sh", blind="git failed"), "done"),
        ("./v.sh", {**shell("./v.sh"), "exit_code": None, "is_error": None}, "done"),
        ("CI=1 ./v.sh", shell("./v.sh"), "done"),
        ("cd src && ./v.sh", shell("./v.sh", cwd="/p/src"), "verified"),
        ("./a && ./b", shell("./a && ./b"), "verified"),
        ("./a && ./b", shell("./a; ./b"), "done"),
        ("./a && ./b", shell("./b"), "done"),
        ("./a || ./b", shell("./a || ./b"), "verified"),
        ("./a || ./b", shell("./a || ./b", 1), "failed"),
        ("./a | grep -q ok", shell("./a | grep -q 'ok'"), "verified"),
        ("! grep TODO x", shell("! grep TODO x"), "verified"),
        ("! grep TODO x", shell("grep TODO x"), "done"),
        ("true", shell("true"), "verified"),
        ("false", shell("false", 1), "failed"),
        ("pytest", shell("pytest | tail -3", 0, PASSED), "verified"),
        ("pytest", shell("pytest | tail -3", 0, FAILED), "failed"),
        ("pytest", shell("pytest | tail -3"), "done"),
        ("pytest", shell("pytest -k one", 0, PASSED), "done"),
        ("pytest | tail", shell("pytest | tail", 0, FAILED), "failed"),
        ("pytest | tail", shell("pytest | tail"), "done"),
        ("pytest && ./v.sh", shell("pytest && ./v.sh | tail", 0, PASSED), "done"),
        ("python -m unittest", shell("python -m unittest", 0, "Ran 0 tests in 0.000s\n\nOK"), "done"),
    ],
)
def test_what_a_run_proves(verify, call, state):
    assert after(verify, call).state == state


def test_the_folder_follows_a_shell_that_persists():
    def moved(command, folder):
        call = shell(command, cwd_after=folder)
        del call["cwd"]
        return call

    assert after("./v.sh", moved("cd src", "/p/src"), moved("./v.sh", "/p/src")).state == "done"
    assert after("./v.sh", moved("cd src", "/p/src"), moved("cd .. && ./v.sh", "/p")).state == "verified"


@pytest.mark.parametrize(("source", "state"), [("resume", "verified"), ("compact", "done")])
def test_a_resumed_client_has_a_new_shell(source, state):
    command = "cd src && ./v.sh"
    left, again = (shell(one, cwd_after="/p/src") for one in ("cd src", command))
    del left["cwd"], again["cwd"]
    assert after(command, left, {"kind": "start", "source": source}, again).state == state


@pytest.mark.parametrize(
    ("owns", "path", "by_hand", "stale"),
    [
        ("build", "build/Dockerfile", False, True),
        ("web/dist", "web/dist/app.js", False, True),
        ("run.log", "run.log", False, True),
        ("web", "web/build/config.js", True, True),
        ("web", "web/build/bundle.js", False, False),
        ("src", "src/__pycache__/x.pyc", False, False),
        (".", "dist/app.js", False, False),
        ("build", "build/__pycache__/x.pyc", False, False),
    ],
)
def test_what_looks_like_build_output_counts_if_the_task_means_it(owns, path, by_hand, stale):
    _, *moves = done("./v.sh")
    change = edit(path, "1", "2")
    change = change if by_hand else shell("make", changes=change["changes"])
    events = [event("propose", plan=plan(task("a", owns, verify="./v.sh"))), *moves, shell("./v.sh"), change]
    assert board_of(evidence(events)).tasks["a"].stale == stale


def test_a_change_that_no_hook_explains_is_a_stray_only_where_no_hook_watches():
    look = {"kind": "look", "root": "/p", "changes": edit("x.py", "1", "2")["changes"]}
    running = done("./v.sh")[:-1]
    assert [stray.path for stray in board_of(evidence([shell("ls"), *running, look])).strays] == ["x.py"]
    assert board_of(evidence([*running, shell("ls"), look])).strays == []


def test_a_run_before_the_task_is_done_does_not_count():
    *running, handed_over = done("./v.sh")
    assert board_of(evidence([*running, shell("./v.sh"), handed_over])).tasks["a"].state == "done"


def test_a_background_run_counts_when_it_ends_and_for_the_content_it_began_on():
    start = {**shell("./v.sh", background="b1"), "exit_code": None, "is_error": None}
    end = {"kind": "background_end", "background": "b1", "output": "", "exit_code": 0, "is_error": False}
    assert after("./v.sh", start).state == "done"
    assert after("./v.sh", start, end).holds_good
    assert after("./v.sh", start, edit("src/x", "1", "2"), end).stale


def test_only_a_lasting_change_to_its_own_files_makes_a_task_stale():
    run = shell("./v.sh")
    assert after("./v.sh", run, edit("src/deep/x.py", None, "1")).stale
    assert after("./v.sh", run, edit("src/x.py", "1", "2"), run).holds_good
    assert after("./v.sh", run, edit("src/x.py", "1", "2"), edit("src/x.py", "2", "1")).holds_good
    assert after("./v.sh", run, edit("src2/x.py", "1", "2")).holds_good
    assert after("./v.sh", run, {"kind": "edit", "paths": ["/p/src/ignored.env"]}).stale


def test_a_change_after_or_during_the_run_was_not_verified():
    changes = {"src/x": {"old": "1", "new": "2", "at": 5.0}}
    assert after("./v.sh", shell("sed -i s/a/b/ src/x && ./v.sh", changes=changes)).holds_good
    assert after("./v.sh", shell("./v.sh && sed -i s/a/b/ src/x", changes=changes)).stale
    assert after("./v.sh", edit("src/x", "1", "2", at=5.0, agent="w:1"), shell("./v.sh", started=4.0)).stale


def test_a_pass_cancels_a_failed_run_but_not_a_reviewers_objection():
    assert after("./v.sh", shell("./v.sh", 1), shell("./v.sh")).state == "verified"
    assert after("./v.sh", event("fail", task="a", reason="a stub"), shell("./v.sh")).state == "failed"


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 2)
    | st.sampled_from(["a", "../x", "verified", "\x1b[2J", ""]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["a", "state", "paths"]), inner)
    ),
    max_leaves=4,
)
NAMES = "task id paths reason passed output by file folder tasks approved claim evidence content"
ACTIONS = "propose adopt approve start done fail block widen report add confirm reopen seen new"
EVENTS = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["plan", "assumption"]),
        "action": st.sampled_from(ACTIONS.split()) | VALUES,
        "data": VALUES
        | st.dictionaries(st.sampled_from(NAMES.split()), VALUES).map(
            lambda d: {"plan": plan(task("a")), "task": "a", **d}
        ),
    }
)


@given(st.lists(EVENTS, max_size=8))
def test_a_damaged_capture_still_folds_and_prints_as_plain_text(events):
    found = evidence([*done("./v.sh"), event("add", "assumption", claim="x"), *events, shell("./v.sh")])
    assert "\x1b" not in wording.render(board_of(found)) + assumption_wording.listing(book_of(found))
