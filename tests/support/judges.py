"""A small request for the backends, and a program that sends it from wherever it is run."""

import json
import os
import sys

from realitycheck.config.schema import defaults
from realitycheck.judge.backends import choose
from realitycheck.judge.model import JudgeError, Request

SCHEMA = {
    "type": "object",
    "properties": {
        "summary": {"type": "string"},
        "claims_passing": {"type": "array", "items": {"type": "string"}},
    },
    "required": ["summary", "claims_passing"],
    "additionalProperties": False,
}
VERDICT = {"summary": "add() adds", "claims_passing": ["test"]}
REQUEST = Request("You weigh finished work.", "The user asked: fix add().", SCHEMA)


def settings(**changes):
    return defaults()["judge"] | changes


def install(path, text="#!/bin/sh\n"):
    """Put a program at ``path``, under the name that this system would run."""
    path = path.with_suffix(".exe") if os.name == "nt" else path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    path.chmod(0o755)
    return path


def judge_under(client, project, script, prompt=REQUEST.prompt, seconds=90, env=(), **changes):
    """Judge as a hook of ``client`` would. Gives the reply's fields or {"error"}, and the whole run."""
    order = {"host": client.name, "prompt": prompt, "seconds": seconds, "changes": changes}
    result = client.execute(
        [sys.executable, "-P", __file__], project, script, stdin=json.dumps(order), env=env
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout), result


def _judge(host, prompt, seconds, changes):
    choice = choose(settings(**changes), os.environ, host)
    chosen = {"name": choice.name, "payer": choice.payer}
    try:
        return chosen | choice.backend(REQUEST._replace(prompt=prompt), seconds)._asdict()
    except JudgeError as error:
        return chosen | {"error": str(error)}


if __name__ == "__main__":
    print(json.dumps(_judge(**json.load(sys.stdin))))
