"""What the tests of the rules share."""

from tests.support.agent import RUN_TESTS
from tests.support.repo import FIXED_ADD

REQUEST = "Fix add()"
CLAIM = "Fixed add(). All tests pass."


def sent_back(agent, message, **fields):
    """The rules that block this stop, and the feedback."""
    reply = agent.stop(message, **fields)
    assert reply.get("decision") == "block", reply
    return agent.rules, reply["reason"]


def let_through(agent, message, **fields):
    """Whether the agent stops because the rules find nothing, and not for a limit or a crash."""
    reply, status = agent.stop(message, **fields), agent.json("status")
    is_weighed = status["outcome"] != "unjudged" or "judge.backend" in reply.get(
        "systemMessage", "judge.backend"
    )
    return "decision" not in reply and not status["findings"] and is_weighed


def fix_and_test(agent):
    agent.prompt(REQUEST)
    agent.write("app.py", FIXED_ADD)
    agent.run(RUN_TESTS)
