from realitycheck.config.schema import with_defaults
from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.freshness import latest_runs


def pytest_run(output, **fields):
    return {"kind": "shell", "root": "/p", "command": "pytest", "output": output, "exit_code": 0, **fields}


def edit(old, new):
    return {"kind": "edit", "root": "/p", "paths": ["/p/a.py"], "changes": {"a.py": {"old": old, "new": new}}}


def latest_after_each(*events):
    evidence, seen = Evidence((), {}, with_defaults({})["checks"]), []
    for event in events:
        evidence.add(event)
        seen.append([run.index for run in latest_runs(evidence)])
    return seen


def test_the_latest_run_follows_new_runs_and_content_that_is_put_back():
    passing = pytest_run("1 passed in 1s")
    assert latest_after_each(passing, edit("1", "2"), passing, edit("2", "1")) == [[0], [0], [2], [0]]


def test_a_background_pass_replaces_an_earlier_one_once_it_ends():
    end = {"kind": "background_end", "background": "b", "output": "", "exit_code": 0, "is_error": False}
    events = pytest_run("1 passed in 1s"), pytest_run("", background="b"), end
    assert latest_after_each(*events) == [[0], [0, 1], [1]]
