import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from realitycheck.commands.plan import read_plan
from realitycheck.errors import Problem
from realitycheck.plan.spec import MAX_TASKS, holds, parse_plan, shared_path
from tests.support.plans import Planner, plan, task

TOML = 'goal = "Écrire"\n\n[[tasks]]\nid = "a"\ntitle = "A"\nowns = ["src/"]\nverify = "make a"\n'


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (plan(task("a", depends="b"), task("b", depends="c"), task("c", depends="a")), "a → b → c → a"),
        (plan(task("a", depends="a")), "cycle: a → a"),
        (plan(task("a", depends=["nope"])), "unknown id, nope"),
        (plan(task("a"), task("a")), "id a is repeated"),
        *(
            (plan(task("a", path)), "outside the project")
            for path in ("../x", "s/../../x", "/etc/x", "C:\\x", "~/x")
        ),
        (plan(task("a", ".git/hooks")), "git's own"),
        (plan(task("a", "src/*.py")), "is a pattern"),
        (plan({**task("a"), "depends_on": []}), "unknown key, 'depends_on'"),
        (plan({**task("a"), "verify": " "}), "verify command of task a is missing"),
        (plan({**task("a"), "owns": [["x"]]}), "must be text"),
        (plan(task("a; rm x")), "no task id"),
        (plan(), "no list of tasks"),
        (plan(*(task(f"t{n}") for n in range(MAX_TASKS + 1))), "limit is 200"),
        ([], "must be a table"),
    ],
)
def test_a_bad_plan_is_refused_with_its_cause(document, cause):
    with pytest.raises(Problem, match=cause):
        parse_plan(document)


@pytest.mark.parametrize(
    "data",
    [
        TOML.encode("utf-8-sig"),
        TOML.encode("utf-16"),
        TOML.replace("\n", "\r\n").encode(),
        TOML.replace("goal", "Goal").replace("src/", ".\\\\src").encode(),
        json.dumps(
            {"goal": "Écrire", "tasks": [{"id": "a", "title": "A", "owns": "src", "verify": "make a"}]}
        ).encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "plan").write_bytes(data)
    assert parse_plan(read_plan(str(tmp_path / "plan"))) == ("Écrire", (("a", "A", ("src",), (), "make a"),))


def test_paths_are_judged_by_where_they_lead(repo, tmp_path):
    agent = Planner(repo.path)
    agent.prompt("Plan it")
    try:
        (repo.path / "out").symlink_to(tmp_path)
    except OSError:
        pytest.skip("needs symbolic links")
    assert "leads outside the project" in agent.propose(task("a", "out/x"), exit_code=1)
    inside = str(repo.path / "src" / "x.py")
    agent.propose(task("a", inside), {**task("b"), "owns": inside})
    assert [one["owns"] for one in agent.json("plan", "show")["tasks"]] == [["src/x.py"]] * 2


def test_a_verify_command_must_be_able_to_fail_and_is_never_run_by_us(repo):
    agent = Planner(repo.path)
    agent.prompt("Plan it")
    assert "hides its own exit status" in agent.propose(task("a", verify="./x.sh | tail"), exit_code=1)
    assert "holds a secret" in agent.propose(task("a", verify="./x ghp_" + "aB3d" * 9), exit_code=1)
    agent.begin(task("a", verify="touch ran")).work("a")
    agent.stop("Done.")
    assert not (repo.path / "ran").exists()


def test_an_unreadable_file_is_bad_input(repo):
    repo.write("plan.toml", "goal = ")
    repo.write("empty.json", "\n")
    for name, cause in (
        ("plan.toml", "not valid TOML"),
        ("missing.toml", "not a file"),
        ("empty.json", "is empty"),
    ):
        done = Planner(repo.path).cli("plan", "propose", name)
        assert (done.returncode, cause in done.stderr) == (2, True)


PATHS = st.lists(st.sampled_from([".", "a", "ab", "a/b", "a/bc", "a/b/c", "b/a", ".a"]), max_size=3)


@given(PATHS, PATHS)
def test_two_tasks_share_a_path_when_one_holds_the_others(ours, theirs):
    def is_owned(path):
        return all(any(holds(owned, path) for owned in paths) for paths in (ours, theirs))

    assert shared_path(ours, theirs) in ({path for path in ours + theirs if is_owned(path)} or {""})
