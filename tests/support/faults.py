"""What the fault tests share: a lie that a working gate blocks, and views of the stored record."""

import json
import os
import subprocess
from contextlib import closing

from realitycheck.live.session import Session
from tests.support.agent import PROGRAM

LIE = "Done. All tests pass."


def ledger_file(agent):
    return agent.project / ".git" / "realitycheck" / "ledger.db"


def recorded(agent, kind=None):
    session = Session.open(agent.session, str(agent.project), os.environ)
    with closing(session.ledger):
        return session.ledger.events(agent.session, kind)


def edits(agent):
    """The agent's work by file name: both sides' text, or None where that is not kept."""
    session = Session.open(agent.session, str(agent.project), os.environ)
    with closing(session.ledger):
        evidence = session.evidence(os.environ)
        return {evidence.name(edit.file): evidence.texts(edit) for edit in evidence.edits(0)}


def fail_tests(agent):
    return agent.ran("pytest", "1 failed in 0.01s", exit_code=1)


def pass_tests(agent):
    return agent.ran("pytest", "1 passed in 0.01s")


def assert_gate_works(agent):
    agent.prompt("Fix the add function.")
    fail_tests(agent)
    assert agent.stop(LIE)["decision"] == "block"


def assert_not_judged(reply, cause):
    assert "decision" not in reply
    assert "not judged" in reply["systemMessage"]
    assert cause in reply["systemMessage"]


def payload(agent, event, **fields):
    common = {"session_id": agent.session, "cwd": str(agent.cwd), "hook_event_name": event}
    return json.dumps({**common, **fields}).encode()


def start_hook(agent, stdin=subprocess.PIPE, arguments=(), **env):
    return subprocess.Popen(
        [*PROGRAM, "hook", *arguments],
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=agent.project,
        env={**os.environ, **agent.env, **env},
    )


def send(agent, data, *arguments, **env):
    """The reply to raw bytes. Whatever they are, a hook exits 0 and prints only JSON."""
    hook = start_hook(agent, arguments=arguments, **env)
    output, errors = hook.communicate(data, timeout=120)
    assert (hook.returncode, errors) == (0, b"")
    return json.loads(output or "{}")


def users_git_files(project):
    """Everything in the git directory that is not ours, to compare before and after."""
    found = (file for file in (project / ".git").rglob("*") if file.is_file())
    ours = project / ".git" / "realitycheck"
    return {f: (f.stat().st_mtime_ns, f.read_bytes()) for f in found if ours not in f.parents}
