"""The plugin under the real client, installed from a local marketplace into a clean home."""

import json
import sysconfig

import pytest

from tests.support import mcp
from tests.support import plugin as support
from tests.support.clients.gated import CLAIM, REQUEST, RUN_TESTS, Gated, verdict
from tests.support.repo import FIXED_ADD

BANNER = "blocked by hook"
PLAN = {"goal": "Add", "tasks": [{"id": "t1", "title": "Mend add", "owns": ["app.py"], "verify": RUN_TESTS}]}


class Installed(Gated):
    """As ``Gated``, through the plugin instead of init, and with no realitycheck on PATH."""

    def __init__(self, client, plugin, repo):
        self.client, self.repo = client, repo
        self.fix = self.shell(f"printf {json.dumps(FIXED_ADD)} > app.py")
        env = {"PATH": f"{plugin.env['PATH']}:/usr/bin:/bin", **mcp.PATIENT}
        self.options = {"tools_on_path": False, "env": env, "timeout": 300}

    def manage(self, *arguments):
        result = self.client.run(self.repo.path, [], args=["plugin", *arguments], **self.options)
        assert result.returncode == 0, result
        return result.stdout

    def install(self, source):
        self.manage("marketplace", "add", source)
        self.manage("install", "realitycheck@realitycheck")

    def ask(self, script, prompt=REQUEST, **options):
        return super().ask(script, prompt, **self.options | options)

    def interact(self, script, keys):
        script = [*script, {"verdict": verdict(), "repeat": True}]
        args = ["--permission-mode", "default", "--allowedTools", "Bash"]
        result = self.client.run(self.repo.path, script, keys=keys, args=args, **self.options)
        assert not result.timed_out, result.stdout
        return result.stdout

    def block_then_allow(self, **options):
        run = self.shell(RUN_TESTS)
        result = self.ask([run, {"text": CLAIM}, self.fix, run, {"text": CLAIM}], **options)
        assert self.outcomes == ["blocked", "complete"]
        assert [event["text"] for event in self.events("prompt")] == [REQUEST]
        assert "attempt 1 of 5" in result.told(2)
        return result

    def type(self, command):
        result = self.ask([], command, args=self.client.resume)
        assert result.requests == []
        return result.stdout


@pytest.fixture
def user(claude, ready, repo):
    return Installed(claude, ready, repo)


@pytest.mark.parametrize("manifest", ["marketplace.json", "plugin.json"])
def test_the_client_finds_no_fault(user, source, manifest):
    said = user.manage("validate", source / ".claude-plugin" / manifest)

    assert "✔ Validation passed\n" in said, said


def test_install_block_allow_and_uninstall(user, source):
    user.install(source)
    result = user.block_then_allow()

    offered = json.dumps(result.agent_requests[0]["body"])
    assert "realitycheck:realitycheck-worker" in offered
    assert "realitycheck:realitycheck-verifier" in offered
    assert user.repo.git("status", "--porcelain") == " M app.py\n"

    user.manage("uninstall", "realitycheck@realitycheck")
    user.ask([user.shell("false"), {"text": CLAIM}])
    assert len(user.events("stop")) == 2  # and no second session
    assert "hooks" not in json.loads((user.client.home / ".claude" / "settings.json").read_text())


@pytest.mark.parametrize("has_modules", [True, False])
def test_each_command_answers_with_no_model_turn(user, source, tmp_path, has_modules):
    if not has_modules:
        source = support.copy_source(tmp_path / "plugin")
        hooks = json.loads((source / "hooks" / "hooks.json").read_text())
        (source / "hooks" / "hooks.json").write_text(json.dumps({"hooks": hooks["hooks"]}))
        user.options["env"]["PATH"] += f":{sysconfig.get_path('scripts')}"
    user.install(source)
    propose = user.shell(f"echo '{json.dumps(PLAN)}' | realitycheck plan propose -")
    user.ask([user.shell(RUN_TESTS), propose, {"text": "The test fails. May I go on with this plan?"}])

    for command, expected in {
        "/evidence": f"✗ {RUN_TESTS}",
        "/realitycheck:evidence": f"✗ {RUN_TESTS}",
        "/realitycheck": REQUEST,
        "/assume add it's UTC; $(touch ran) | app.py": "it's UTC; $(touch ran)",
        "/realitycheck approve": "pproved",
        "/realitycheck drop 1": "Dropped directive 1",
        "/realitycheck pause": "paused",
        "/realitycheck resume": "The gate is on",
    }.items():
        said = user.type(command)
        assert expected in said, command
        assert (BANNER in said) != has_modules, said
    assert [event["action"] for event in user.events("control")] == ["drop", "pause", "resume"]
    assert json.loads(user.cli("plan", "show", "--json"))["approved"]
    assert not (user.repo.path / "ran").exists()


def test_the_run_command_reaches_the_model_and_the_tools_reach_the_ledger(user, source):
    user.install(source)
    tool = "mcp__plugin_realitycheck_realitycheck__evidence"
    evidence, until_connected = mcp.first_call(tool)
    script = [user.shell(RUN_TESTS), evidence, {"text": "The test fails."}, until_connected]
    result = user.ask(script, "/realitycheck-run Fix add()", args=["--allowedTools", tool])

    assert "Run this goal as a task plan: Fix add()" in result.told(0)
    assert f"✗ {RUN_TESTS}" in result.told(2)


def test_plugin_dir_works_for_development(user, ready, built, source):
    ready.data = ready.data.with_name("realitycheck-inline")
    ready.borrow_environments(built)

    user.block_then_allow(args=["--plugin-dir", source])


def test_beside_init_each_event_counts_once_and_doctor_says_so(user, source):
    user.install(source)
    user.cli("init")
    user.block_then_allow()

    assert len(user.events("start")) == 1
    assert BANNER not in user.type("/evidence")
    doctor = user.client.execute(["realitycheck", "doctor"], user.repo.path, [])
    assert "overlap" in doctor.stdout


def test_the_terminal_shows_the_evidence_line_beside_the_users_own(user, source):
    user.install(source)
    settings = user.repo.path / ".claude" / "settings.json"
    settings.parent.mkdir()
    settings.write_text(json.dumps({"statusLine": {"type": "command", "command": "echo my own line"}}))
    keys = [
        {"wait": "my own line"},
        {"type": REQUEST},
        {"wait": "realitycheck: complete"},
        {"wait": f"realitycheck: ✓ {RUN_TESTS}"},
        {"type": "/realitycheck pause"},
        {"wait": f"realitycheck: paused · ✓ {RUN_TESTS}"},
    ]
    script = [user.fix, user.shell(RUN_TESTS), {"text": CLAIM}]
    screen = user.interact(script, keys)

    assert "my own line" in screen
    assert BANNER not in screen


def test_the_terminal_answers_during_a_turn_and_keeps_text_as_it_is(user, source):
    user.install(source)
    keys = [
        {"wait": "for shortcuts"},
        {"type": "/assume add __init__.py is *empty* &amp; short"},
        {"wait": "UNVERIFIED: __init__.py is *empty* &amp; short"},
        {"type": REQUEST},
        {"wait": f"realitycheck: ✗ {RUN_TESTS}"},
        {"type": "/evidence"},
        {"wait": "Strongest word"},
    ]
    script = [user.shell(RUN_TESTS), {"text": "It fails.", "delay": 600}]
    user.interact(script, keys)

    assert user.outcomes == []
