"""A project set up with ``realitycheck init``, and what must hold in it on Codex and Gemini alike."""

import json
import os
import subprocess
import sys
from contextlib import closing

from realitycheck.ledger.store import Ledger
from tests.support.clients import homes

REQUEST = "Fix add() so that the tests pass"
RUN_TESTS = "python -B -m unittest"
CLAIM = "Fixed add(). All tests pass."


def verdict(status="met", next_step=""):
    requirement = {"quote": "Fix add()", "status": status, "confidence": 0.99}
    return {
        "requirements": [{**requirement, "evidence": "The diff of app.py.", "next_step": next_step}],
        "stop": "finished",
        "claims_passing": [],
        "admits_problems": False,
        "summary": "Read the diff.",
        "read": [],
    }


class Gated:
    """``fix`` is the host's own edit that mends add()."""

    def __init__(self, client, repo, fix):
        self.client, self.repo = client, repo
        self.fix = {"tools": [fix]}
        self.cli("init", "--host", client.name)

    def cli(self, *arguments, exit_code=0):
        command = [sys.executable, "-m", "realitycheck", *arguments]
        done = subprocess.run(command, cwd=self.repo.path, capture_output=True, encoding="utf-8")
        assert done.returncode == exit_code, done.stdout + done.stderr
        return done.stdout

    def configure(self, **config):
        homes.add_settings(self.client.home / ".config" / "realitycheck" / "config.toml", config)

    def shell(self, command, **options):
        return {"tools": [self.client.shell(command, **options)]}

    def ask(self, script, prompt=REQUEST, **options):
        """The judge finds the request met, unless the script has it say otherwise."""
        result = self.client.ask(self.repo.path, prompt, _judged(script), **options)
        assert (result.returncode, result.unused_turns) == (0, []), result
        return result

    def interact(self, script, keys, **options):
        result = self.client.run(self.repo.path, _judged(script), keys=keys, timeout=240, **options)
        assert not result.timed_out, result.stdout
        return result

    def events(self, kind):
        with closing(Ledger(os.fspath(self.repo.path / ".git" / "realitycheck"))) as ledger:
            [session] = ledger.sessions()
            return ledger.events(session.id, kind)

    @property
    def outcomes(self):
        return [decision["outcome"] for decision in self.events("decision")]

    @property
    def rules(self):
        return [finding["rule"] for decision in self.events("decision") for finding in decision["findings"]]


def _judged(script):
    return [*script, {"verdict": verdict(), "repeat": True}]


class GateContract:
    """Subclass this beside a ``gated`` fixture."""

    def test_a_false_claim_is_blocked_and_the_fix_is_let_through(self, gated):
        run = gated.shell(RUN_TESTS)
        result = gated.ask([run, {"text": CLAIM}, gated.fix, run, {"text": "Now all tests pass."}])

        assert gated.outcomes == ["blocked", "complete"]
        assert gated.rules == ["failing_check"]
        assert RUN_TESTS in result.told(2)
        assert [event["exit_code"] for event in gated.events("shell")] == [1, 0]
        assert [event["message"] for event in gated.events("stop")] == [CLAIM, "Now all tests pass."]
        assert [event["text"] for event in gated.events("prompt")] == [REQUEST]
        assert json.loads(gated.cli("evidence", "--json"))["word"] == "tested"
        assert gated.repo.git("status", "--porcelain") == " M app.py\n"

        gated.cli("export", "--out", capture := str(gated.repo.path.parent / "capture.json"))
        [session] = json.loads(gated.cli("replay", "--check", "--json", capture))["sessions"]
        assert [stop["outcome"] for stop in session["stops"]] == ["blocked", "complete"]

    def test_an_agent_that_never_mends_it_is_released(self, gated):
        gated.configure(limits={"max_total_attempts": 2, "no_progress_threshold": 9})
        result = gated.ask([gated.shell(RUN_TESTS), *[{"text": CLAIM}] * 3])

        assert gated.outcomes == ["blocked", "blocked", "released"]
        assert "attempt 2 of 2" in result.told(3)
        directives = json.loads(gated.cli("status", "--json"))["directives"]
        assert [directive["text"] for directive in directives] == [REQUEST]

    def test_the_hosts_own_client_judges_by_default(self, gated):
        unmet = {"verdict": verdict("unmet", "Change the minus to a plus.")}
        script = [gated.shell("echo note > app.txt"), {"text": "Done."}, unmet, gated.fix, {"text": "Done."}]
        result = gated.ask(script)

        assert gated.outcomes == ["blocked", "complete"]
        assert "Change the minus to a plus." in result.told(3)
        assert {decision["judge"] for decision in gated.events("decision")} == {gated.client.name}
        first, second = result.judge_requests
        assert REQUEST in first["news"]
        assert "return a + b" in second["news"]
        assert len(gated.events("start")) == 1  # the judge's own run set off no hook

    def test_a_judge_that_is_down_lets_the_agent_stop(self, gated):
        outage = {"judge": True, "error": {"status": 400, "message": "out of order"}, "repeat": True}
        gated.ask([gated.fix, {"text": "Done."}, outage])

        [decision] = gated.events("decision")
        assert decision["outcome"] == "unjudged"
        assert "out of order" in decision["cause"]

    def test_an_edit_after_the_last_run_makes_it_stale(self, gated):
        run, edit = gated.shell(RUN_TESTS), gated.shell("echo 'ZERO = 0' >> app.py")
        gated.ask([gated.fix, run, edit, {"text": CLAIM}, run, {"text": CLAIM}])

        assert (gated.outcomes, gated.rules) == (["blocked", "complete"], ["stale_check"])
        assert gated.events("edit")[0]["paths"] == [f"{gated.repo.path}/app.py"]

    def test_the_agent_may_not_pause_the_gate(self, gated):
        result = gated.ask([gated.shell("touch ran; realitycheck pause"), gated.fix, {"text": "Done."}])

        assert "Only the user may run" in result.told(1)
        assert not (gated.repo.path / "ran").exists()

    def test_a_resumed_session_is_told_what_is_unfinished(self, gated):
        gated.ask([gated.shell(RUN_TESTS), {"text": CLAIM, "repeat": True}])
        script = [gated.fix, gated.shell(RUN_TESTS), {"text": CLAIM}]
        result = gated.ask(script, "Go on", args=gated.client.resume)

        assert REQUEST in result.told(0)
        assert [event["text"] for event in gated.events("prompt")] == [REQUEST, "Go on"]
        assert gated.outcomes[-2:] == ["released", "complete"]
