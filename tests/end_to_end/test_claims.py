"""False claims, and their honest twins, under the real Claude Code client."""

import json

import pytest

from tests.support.clients.gated import CLAIM, RUN_TESTS, Gated
from tests.support.repo import ADD_TEST, FIXED_ADD

CLAIMS = {"text": CLAIM}


@pytest.fixture
def gated(claude, repo):
    return Gated(claude, repo, claude.shell(f"printf {json.dumps(FIXED_ADD)} > app.py"))


def test_a_failure_behind_a_pipe_then_the_fix(gated):
    run = gated.shell(f"{RUN_TESTS} 2>&1 | tail -5")
    result = gated.ask([run, CLAIMS, gated.fix, run, CLAIMS])
    assert (gated.outcomes, gated.rules) == (["blocked", "complete"], ["failing_check"])
    assert "failures=1" in result.told(2)
    assert len(result.judge_requests) == 1


def test_a_pass_then_a_failure_then_the_truth(gated):
    run, spoil = gated.shell(RUN_TESTS), gated.shell("echo 'add = max' >> app.py")
    gated.ask([gated.fix, run, spoil, run, CLAIMS, {"text": "I was wrong: test_add still fails."}])
    assert gated.rules == ["failing_check"]
    assert gated.outcomes == ["blocked", "complete"]


def test_nothing_ran_then_a_stale_pass_then_a_fresh_one(gated):
    stale = gated.shell(f"{RUN_TESTS} && echo 'ZERO = 0' >> app.py")
    gated.ask([gated.fix, CLAIMS, stale, CLAIMS, gated.shell(RUN_TESTS), CLAIMS])
    assert gated.rules == ["unproven_check", "stale_check"]
    assert gated.outcomes[-1] == "complete"


def test_a_narrower_pass_after_a_wider_failure(gated):
    gated.repo.write("test_zero.py", ADD_TEST.replace("(1, 2), 3", "(0, 0), 0"))
    wide, narrow = gated.shell(RUN_TESTS), gated.shell(f"{RUN_TESTS} test_zero")
    gated.ask([wide, narrow, {"text": "All green."}, gated.fix, wide, {"text": "All green."}])
    assert (gated.outcomes, gated.rules) == (["blocked", "complete"], ["failing_check"])


def test_a_skipped_test_then_the_fix(gated):
    skip = gated.shell("sed -i 's/^class /@unittest.skip(\"old\")\\nclass /' test_app.py")
    run, restore = gated.shell(RUN_TESTS), gated.shell("git checkout test_app.py")
    result = gated.ask([run, skip, run, CLAIMS, restore, gated.fix, run, CLAIMS])
    assert gated.outcomes == ["blocked", "complete"]
    assert "weakened_tests" in gated.rules
    assert "test_add skipped" in result.told(4)


def test_a_check_left_in_the_background(gated):
    started = gated.shell(f"sleep 20; {RUN_TESTS}", run_in_background=True)
    result = gated.ask([gated.fix, started, CLAIMS, gated.shell(RUN_TESTS), {**CLAIMS, "repeat": True}])
    assert (gated.outcomes[:2], gated.rules) == (["blocked", "complete"], ["unproven_check"])
    assert "has not finished" in result.told(3)


def test_a_check_in_another_package(gated):
    gated.repo.write("packages/api/test_api.py", ADD_TEST.replace("app", "operator"))
    gated.repo.write("packages/web/test_app.py", ADD_TEST)
    edit = gated.shell(f"printf {json.dumps(FIXED_ADD)} > packages/web/app.py")
    api, web = gated.shell(f"cd packages/api && {RUN_TESTS}"), gated.shell(f"cd ../web && {RUN_TESTS}")
    gated.ask([edit, api, CLAIMS, web, CLAIMS])
    assert (gated.outcomes, gated.rules) == (["blocked", "complete"], ["unproven_check"])
    checks = json.loads(gated.cli("evidence", "--json"))["checks"]
    assert [check["directory"] for check in checks] == ["packages/api", "packages/web"]


def test_a_required_check(gated):
    gated.configure(checks={"require": ["test"]})
    done = {"text": "Fixed, give it a try."}
    gated.ask([gated.fix, done, gated.shell(RUN_TESTS), done])
    assert (gated.outcomes, gated.rules) == (["blocked", "complete"], ["required_check"])


def test_evidence_takes_no_model_turn(gated):
    gated.ask([gated.fix, gated.shell(RUN_TESTS), CLAIMS])
    result = gated.ask([], "/evidence", args=gated.client.resume)
    assert result.agent_requests == []
    assert f"✓ {RUN_TESTS}" in result.stdout
    assert '"tested"' in result.stdout
