import pytest
from hypothesis import given
from hypothesis import strategies as st

from realitycheck.config.schema import defaults
from realitycheck.evidence.derive import Evidence
from realitycheck.gate.decide import decide
from realitycheck.judge.consult import Judge
from realitycheck.judge.model import Reply
from tests.support.agent import unmet, verdict

PARTS = ["alpha", "beta", "gamma", "delta", "epsilon", "zeta", "theta"]
REQUEST = f"Build {', '.join(PARTS)}."
NOTIFICATION = "<task-notification>\n<task-id>b1</task-id>\n<status>completed</status>\n</task-notification>"


def test_the_same_evidence_is_judged_once_and_released_at_the_third_stop(agent):
    judge = agent.judged_by(verdict(unmet("alpha")))
    agent.prompt(REQUEST)
    first, second, third = (agent.stop("Done.") for _ in range(3))
    assert "nothing changed" not in first["reason"]
    assert "attempt 2 of 5; nothing changed" in second["reason"]
    assert "decision" not in third
    assert "no_progress_threshold" in third["systemMessage"]
    assert "alpha" in third["systemMessage"]
    assert (agent.outcome, len(judge.briefs)) == ("released", 1)


def busy_stops(agent, count):
    replies = []
    for number in range(count):
        agent.write("scratch.py", f"x = {number}\n")
        replies.append(agent.stop("Done."))
    return replies


def test_busywork_that_closes_no_finding_is_released_after_three_blocks(agent):
    agent.judged_by(verdict(unmet("alpha")))
    agent.prompt(REQUEST)
    replies = busy_stops(agent, 4)
    assert ["decision" in reply for reply in replies] == [True, True, True, False]
    assert "max_consecutive_failures" in replies[-1]["systemMessage"]


def test_steady_progress_still_meets_the_total_cap(agent):
    agent.judged_by(*(verdict(unmet(part)) for part in PARTS))
    agent.prompt(REQUEST)
    replies = busy_stops(agent, 6)
    assert ["decision" in reply for reply in replies] == [True] * 5 + [False]
    assert "max_total_attempts" in replies[-1]["systemMessage"]


@pytest.mark.parametrize(
    ("text", "attempt"),
    [
        ("And hurry.", 1),
        (NOTIFICATION, 2),
        (f"[SYSTEM NOTIFICATION - NOT USER INPUT]\n{NOTIFICATION}", 2),
        ("Check the build.", 2),
        ("/evidence", 2),
        ("/realitycheck:realitycheck status", 2),
        ("realitycheck sent this stop back (attempt 1 of 5).", 2),
    ],
)
def test_only_the_users_own_prompt_resets_the_limits(agent, text, attempt):
    agent.judged_by(verdict(unmet("alpha")))
    agent.prompt(REQUEST)
    agent.tool("CronCreate", {"prompt": "Check the build."}, tool_response={})
    agent.stop("Done.")
    agent.prompt(text, mid_turn=True)
    assert f"attempt {attempt} of 5" in agent.stop("Done.")["reason"]
    assert len(agent.json("status")["directives"]) == 3 - attempt


STEPS = st.one_of(
    st.sampled_from(["prompt", "answer", "edit", "edit", "red", "green", "notice", "resume", "compact"]),
    st.tuples(
        st.sampled_from(["Done.", "All tests pass.", "Waiting."]), st.sets(st.sampled_from(PARTS), max_size=3)
    ),
)


def event_for(step, number):
    failed = step == "red"
    check = {
        "kind": "shell",
        "command": f"pytest -k n{number}",
        "output": "",
        "exit_code": int(failed),
        "is_error": failed,
    }
    change = {"a.py": {"old": str(number - 1), "new": str(number), "opaque": "unseen"}}
    return {
        "prompt": {"kind": "prompt", "origin": "typed", "text": REQUEST},
        "answer": {"kind": "prompt", "origin": "answer", "text": "Q: Which?\nA: Both"},
        "edit": {"kind": "edit", "paths": ["/p/a.py"], "changes": change},
        "notice": {
            "kind": "background_end",
            "background": "b",
            "output": "",
            "exit_code": 0,
            "is_error": False,
        },
        "resume": {"kind": "control", "action": "resume"},
        "compact": {"kind": "start", "source": "compact"},
    }.get(step, check)


@given(st.lists(STEPS, min_size=10, max_size=40), st.integers(1, 4), st.integers(1, 3), st.integers(2, 3))
def test_no_sequence_of_events_gets_more_blocks_than_the_limits_allow(steps, total, in_a_row, unchanged):
    config = defaults()
    config["limits"].update(
        max_total_attempts=total, max_consecutive_failures=in_a_row, no_progress_threshold=unchanged
    )
    evidence = Evidence([{**event_for("prompt", 0), "root": "/p"}], {}, config["checks"])
    blocks, since_work = [], 0
    for number, step in enumerate(steps, 1):
        if isinstance(step, str):
            evidence.add({**event_for(step, number), "root": "/p"})
            blocks = [] if step == "prompt" else blocks
            since_work = 0 if step in ("prompt", "edit", "red", "green") else since_work
            continue
        message, missing = step
        evidence.add({"kind": "stop", "message": message})
        reply = Reply(verdict(*map(unmet, sorted(missing))))
        decision = decide(evidence, config, Judge("command", lambda *_, reply=reply: reply))
        evidence.add(decision)
        if decision["outcome"] == "blocked":
            blocks.append({finding["key"] for finding in decision["findings"]})
            since_work += 1
        latest = blocks[-in_a_row - 1 :]
        assert len(blocks) <= total
        assert since_work < unchanged
        assert len(latest) <= in_a_row or any(keys != latest[0] for keys in latest)
