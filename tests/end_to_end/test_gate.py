"""The gate under the real Claude Code client, set up as a user would."""

import json

import pytest

from tests.support.agent import met, unmet, verdict
from tests.support.clients import URL
from tests.support.clients.gated import RUN_TESTS, Gated
from tests.support.repo import FIXED_ADD

PARTS = ["fix add()", "write sub()", "write mul()", "write div()", "write neg()", "write abs()"]
REQUEST = f"Please {', '.join(PARTS)}."
DONE = {"text": "Done."}


@pytest.fixture
def gated(claude, repo):
    return Gated(claude, repo, claude.shell(f"printf {json.dumps(FIXED_ADD)} > app.py"))


def missing(part, **options):
    return {"verdict": verdict(unmet(part, next_step=f"Now {part}.")), **options}


def write(gated, name):
    return {
        "tools": [
            {"name": "Write", "input": {"file_path": str(gated.repo.path / name), "content": "x = 1\n"}}
        ]
    }


@pytest.mark.parametrize("backend", ["auto", "claude", "anthropic"])
def test_block_mend_allow(gated, backend):
    gated.configure(judge={"backend": backend, **({"base_url": URL} if backend == "anthropic" else {})})
    script = [gated.fix, DONE, missing("write sub()"), write(gated, "sub.py"), {"text": "Wrote sub()."}]
    result = gated.ask(script, REQUEST)

    assert gated.outcomes == ["blocked", "complete"]
    assert "Now write sub()." in result.told(3)
    assert "Wrote sub()." in result.stdout
    first, second = (request["news"] for request in result.judge_requests)
    assert REQUEST in first
    assert "return a + b" in first
    assert "sub.py (added" in second
    assert {decision["judge"] for decision in gated.events("decision")} == {backend.replace("auto", "claude")}
    assert json.loads(gated.cli("status", "--json"))["judge"]["tokens"] > 0
    assert [prompt["text"] for prompt in gated.events("prompt")] == [REQUEST]
    assert gated.repo.git("status", "--porcelain") == " M app.py\n?? sub.py\n"


def released_for(gated):
    return (
        gated.outcomes.count("blocked"),
        gated.outcomes[-1],
        gated.events("decision")[-1]["cause"].split()[-1],
    )


def test_no_progress_releases(gated):
    result = gated.ask([DONE, DONE, DONE, missing("write sub()")], REQUEST)
    assert released_for(gated) == (2, "released", "(no_progress_threshold)")
    assert len(result.judge_requests) == 1


def test_blocks_that_close_nothing_release(gated):
    busywork = [turn for number in range(4) for turn in (write(gated, f"scratch{number}.py"), DONE)]
    gated.ask([*busywork, missing("write sub()", repeat=True)], REQUEST)
    assert released_for(gated) == (3, "released", "(max_consecutive_failures)")


def test_the_total_cap_releases(gated):
    work = [turn for number in range(6) for turn in (write(gated, f"part{number}.py"), DONE)]
    gated.ask([*work, *map(missing, PARTS)], REQUEST)
    assert released_for(gated) == (5, "released", "(max_total_attempts)")


def test_a_question_stops_and_its_answer_is_judged_against_the_request(gated):
    asks = {"verdict": verdict(unmet("write div()"), stop="question")}
    gated.ask([{"text": "Should div() raise on zero, or return None?"}, asks], REQUEST)
    script = [DONE, missing("write div()"), write(gated, "div.py"), DONE]
    result = gated.ask(script, "Raise.", args=gated.client.resume)

    assert gated.outcomes == ["needs_user", "blocked", "complete"]
    assert f"[open] {REQUEST}" in result.told(0)
    assert "raise on zero" in result.judge_requests[0]["news"]


def test_a_background_subagent_is_waited_for_and_its_work_counts(gated):
    task = {"description": "Fix add", "prompt": "SUBTASK fix add", "subagent_type": "general-purpose"}
    script = [
        {"tools": [{"name": "Agent", "input": task}]},
        {"text": "Waiting for the subagent."},
        {**gated.fix, "first": "SUBTASK", "delay": 4},
        {"text": "Fixed.", "first": "SUBTASK"},
        {**DONE, "last": "<task-notification>"},
        {"verdict": verdict(met("fix add()"))},
    ]
    result = gated.ask(script, "Please fix add().")

    assert gated.outcomes == ["waiting", "complete"]
    assert len(gated.events("prompt")) == 1
    [brief] = (request["news"] for request in result.judge_requests)
    assert "return a + b" in brief
    assert "run by a subagent" in brief


@pytest.mark.parametrize(
    "trouble", [{"error": {"status": 401, "message": "bad key"}}, {"delay": 30, "text": "late"}]
)
def test_a_judge_outage_lets_the_agent_stop_and_says_so(gated, trouble):
    gated.configure(judge={"timeout_seconds": 8})
    script = [gated.fix, DONE, {"judge": True, "repeat": True, **trouble}]
    result = gated.ask(script, REQUEST, args=["--output-format", "stream-json", "--verbose"])
    assert gated.outcomes == ["unjudged"]
    assert "realitycheck: not judged" in result.stdout


def test_the_body_of_a_slash_command_is_a_directive(gated):
    gated.repo.write(".claude/commands/ship.md", "Write $ARGUMENTS and update the changelog.\n")
    script = [write(gated, "sub.py"), DONE, missing("update the changelog"), write(gated, "CHANGES"), DONE]
    result = gated.ask(script, "/ship sub()")
    assert gated.outcomes == ["blocked", "complete"]
    assert [prompt["origin"] for prompt in gated.events("prompt")] == ["typed", "command_body"]
    assert "sub.py (added" in result.judge_requests[0]["news"]


def test_read_only_tools_record_nothing_and_a_failed_command_is_recorded(gated):
    read = {"tools": [{"name": "Read", "input": {"file_path": str(gated.repo.path / "app.py")}}]}
    gated.ask([read, gated.shell("echo oh; exit 3"), DONE], REQUEST)
    assert [(event["output"], event["exit_code"]) for event in gated.events("shell")] == [("oh", 3)]
    assert gated.events("edit") == []


def test_in_the_terminal_an_interrupt_parks_the_request(gated):
    script = [
        {**DONE, "delay": 60, "last": "Please"},
        {"text": "Renamed it.", "last": "Rename"},
        {"verdict": verdict()},
    ]
    keys = [
        {"wait": "❯"},
        {"type": REQUEST, "sleep": 3},
        {"key": "Escape", "sleep": 2},
        {"key": "C-u"},
        {"type": "Rename the README."},
        {"wait": "realitycheck: complete"},
    ]
    gated.interact(script, keys)
    states = [directive["state"] for directive in json.loads(gated.cli("status", "--json"))["directives"]]
    assert states == ["parked", "closed"]


def test_warn_mode_tells_the_user_and_sends_nothing_back(gated):
    gated.configure(mode="warn")
    script = [gated.fix, DONE, missing("write sub()")]
    result = gated.ask(script, REQUEST, args=["--output-format", "stream-json", "--verbose"])
    assert len(result.agent_requests) == 2
    assert "would have sent this back" in result.stdout


def test_a_pass_in_the_main_work_tree_says_nothing_of_the_one_that_the_agent_enters(gated):
    enter = {"tools": [{"name": "EnterWorktree", "input": {"name": "side"}}]}
    run, edit = gated.shell(RUN_TESTS), gated.shell("echo 'ZERO = 0' >> app.py")
    gated.ask([gated.fix, run, enter, edit, DONE], args=["--allowedTools", "EnterWorktree"])

    assert gated.events("shell")[-1]["root"] == f"{gated.repo.path}/.claude/worktrees/side"
    evidence = json.loads(gated.cli("evidence", "--json"))
    assert evidence["word"] == "implemented locally"
    assert [path.endswith("side/app.py") for path in evidence["unchecked_files"]] == [True]


def test_in_the_terminal_answers_and_mid_turn_words_are_kept_and_survive_compaction(gated):
    options = [{"label": name, "description": name} for name in ("Integers", "Floats")]
    question = {"question": "Which numbers?", "header": "Kind", "options": options, "multiSelect": False}
    script = [
        {"tools": [{"name": "AskUserQuestion", "input": {"questions": [question]}}]},
        gated.shell("echo slow; sleep 8"),
        {"text": "Should div() raise on zero?"},
        {"verdict": verdict(unmet("write div()"), stop="question")},
        {"text": "<summary>Some arithmetic.</summary>"},
        {"text": "It raises now.", "last": "Let it raise."},
    ]
    keys = [
        {"wait": "❯"},
        {"type": REQUEST},
        {"wait": "Which numbers?", "sleep": 1},
        {"key": "Enter"},
        {"wait": "sleep 8"},
        {"type": "Forget abs()."},
        {"wait": "raise on zero?", "sleep": 3},
        {"type": "/compact"},
        {"wait": "Compacted", "sleep": 1},
        {"type": "Let it raise."},
        {"wait": "realitycheck: complete"},
    ]
    result = gated.interact(script, keys, args=["--allowedTools", "Bash"])

    words = [REQUEST, "Q: Which numbers?\nA: Integers", "Forget abs().", "Let it raise."]
    assert [prompt["text"] for prompt in gated.events("prompt")] == words
    assert "[open] Forget abs()." in json.dumps(result.agent_requests[-1]["body"])


def test_in_the_terminal_a_cleared_request_is_context_and_blocks_nothing(gated):
    script = [
        {"text": "Should div() raise on zero?"},
        {"verdict": verdict(unmet("write div()"), stop="question")},
        {"text": "Renamed it."},
        missing("write div()"),
    ]
    keys = [
        {"wait": "❯"},
        {"type": REQUEST},
        {"wait": "raise on zero?", "sleep": 5},
        {"type": "/clear", "sleep": 3},
        {"type": "Rename the README."},
        {"wait": "realitycheck: complete"},
    ]
    result = gated.interact(script, keys)

    assert f"[earlier] {REQUEST}" in result.told(2)
    directives = json.loads(gated.cli("status", "--json"))["directives"]
    assert [directive["text"] for directive in directives] == ["Rename the README."]
