"""Any program as the judge: the request as JSON on stdin, the verdict on stdout."""

from __future__ import annotations

import json
import os
from functools import partial
from typing import TYPE_CHECKING

from realitycheck.judge.backends.answers import table, tokens_estimated, tokens_used, verdict_in
from realitycheck.judge.backends.choice import Choice, broken
from realitycheck.judge.backends.failures import LIVE_CHECK, failure, safe_line
from realitycheck.judge.backends.locate import find_program, project_folder
from realitycheck.judge.model import Reply, Request

if TYPE_CHECKING:
    from collections.abc import Mapping

    from realitycheck.config.schema import JudgeConfig


def prepare(judge: JudgeConfig, environ: Mapping[str, str]) -> Choice:
    if not judge["command"]:
        return broken(
            "command", "judge.command is empty. Set it in your user config, or pick another backend."
        )
    name, *arguments = judge["command"]
    folder = project_folder(environ)
    # A path that the user wrote out is no accident, so it may lead into the project.
    spelled_out = os.path.dirname(name) and not name.startswith("~")
    program = find_program(os.path.join(folder, name) if spelled_out else name, environ)
    if not program:
        return broken(
            "command", f"The judge command {name} is not a program. Give its full path in judge.command."
        )
    payer = safe_line(f"Whatever account your judge command ({os.path.basename(name)}) uses pays.")
    return Choice("command", payer, partial(_ask, [program, *arguments], folder, environ))


def _ask(argv: list[str], folder: str, environ: Mapping[str, str], request: Request, seconds: float) -> Reply:
    from realitycheck.judge.backends.process import Deadline, run

    given = json.dumps(request._asdict()) + "\n"
    done = run("The judge command", argv, given, folder, environ, Deadline.after(seconds))
    if done.exit_code:
        said = done.complaint if (done.stderr + done.stdout).strip() else "no output"
        raise failure(f"The judge command exited with code {done.exit_code}", LIVE_CHECK, said)
    estimate = tokens_estimated(request.system + request.prompt, done.stdout)
    verdict = verdict_in(
        done.stdout, request.schema, estimate, "Have judge.command print it as a JSON object."
    )
    usage, model = table(verdict.pop("usage", None)), verdict.pop("model", "")
    reported = tokens_used(usage)
    return Reply(verdict, *(reported if any(reported) else estimate), model if isinstance(model, str) else "")
