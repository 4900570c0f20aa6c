"""Gets a verdict: from an earlier stop with the same evidence, or from the model, within the budgets."""

import hashlib
import os
import posixpath
import time
from collections.abc import Callable
from typing import NamedTuple

from realitycheck.config.schema import Config
from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.timeline import relative
from realitycheck.judge.model import Backend, JudgeError, Request
from realitycheck.judge.verdict import SCHEMA, Verdict, parse_verdict
from realitycheck.ledger.events import Exchange, Judgement
from realitycheck.ledger.masking import masked_value
from realitycheck.ledger.redact import is_secret_file, redact
from realitycheck.text import both_ends, encodable

READ_ROUNDS = 2
FILES_PER_ROUND = 5
FILE_CHARACTERS = 24_000


class Judge(NamedTuple):
    name: str = "off"
    backend: Backend | None = None
    why_off: str = ""
    read_file: Callable[[str], str | None] = lambda path: None  # from the project's root
    rebuilt: bool = False  # the edits come from a transcript's tool calls, not from git


def system_prompt() -> str:
    with open(os.path.join(os.path.dirname(__file__), "prompt.md"), encoding="utf-8") as file:
        return file.read()


def digest(prompt: str) -> str:
    """Names a request, so that a reply is only ever used for the evidence that it was given for."""
    return hashlib.sha256(encodable(prompt).encode()).hexdigest()[:20]


def consult(evidence: Evidence, config: Config, judge: Judge) -> Judgement:
    """Never raises JudgeError: the result has a ``verdict``, or an ``error`` that says why not."""
    from realitycheck.judge.brief import write_brief

    judgement: Judgement = {"evidence": "", "exchanges": [], "files_read": {}}
    try:
        brief = write_brief(evidence, config, judge.rebuilt)
        judgement["evidence"] = digest(brief.facts)
        for decision in reversed(evidence.decisions):
            earlier = decision.get("judgement")
            if earlier and earlier["evidence"] == judgement["evidence"] and "verdict" in earlier:
                return {**judgement, "verdict": earlier["verdict"]}
        judgement["verdict"] = dict(_converse(brief.text, evidence, config, judge, judgement))
    except JudgeError as error:
        judgement["error"] = str(error)
    return judgement


def _converse(prompt: str, evidence: Evidence, config: Config, judge: Judge, judgement: Judgement) -> Verdict:
    from realitycheck.judge.brief import files_section
    from realitycheck.judge.citations import unknown_files

    deadline = time.monotonic() + config["judge"]["timeout_seconds"]
    rounds_left = READ_ROUNDS
    while True:
        _check_budget(evidence, judgement, config)
        verdict = _ask(judge, prompt, deadline, judgement["exchanges"])
        wanted = [path for path in verdict["read"] if path not in judgement["files_read"]][:FILES_PER_ROUND]
        if not wanted or not rounds_left:
            break
        rounds_left -= 1
        files = {path: _read(path, evidence, config, judge) for path in wanted}
        judgement["files_read"].update(files)
        prompt += files_section(files, is_last=not rounds_left)
    if verdict["read"] and not verdict["requirements"]:
        raise JudgeError("the judge kept asking for files and gave no verdict. Try another judge.model.")

    def is_known(path: str) -> bool:
        if posixpath.basename(path) in prompt:
            return True
        exists = _inside_project(path, evidence) is not None and judge.read_file(path) is not None
        if exists:
            judgement["files_read"][path] = "[cited, not read]"  # so that a replay knows it too
        return exists

    for item in verdict["requirements"]:
        item.pop("unknown_files", None)
        if item["status"] == "unmet" and (unknown := unknown_files(item["evidence"], is_known)):
            item["unknown_files"] = unknown
    return verdict


def _check_budget(evidence: Evidence, judgement: Judgement, config: Config) -> None:
    spent = evidence.tokens_spent + sum(
        e["input_tokens"] + e["output_tokens"] for e in judgement["exchanges"]
    )
    budget = config["judge"]["session_budget_tokens"]
    if spent >= budget:
        raise JudgeError(
            f"the judge has used {spent:,} tokens, and this session's budget is {budget:,}. "
            "Raise judge.session_budget_tokens, or start a new session."
        )


def _ask(judge: Judge, prompt: str, deadline: float, exchanges: list[Exchange]) -> Verdict:
    assert judge.backend
    began = time.monotonic()
    exchange: Exchange = {"id": digest(prompt), "input_tokens": 0, "output_tokens": 0, "seconds": 0.0}
    exchanges.append(exchange)
    try:
        if began >= deadline:
            raise JudgeError("the judge ran out of time. Raise judge.timeout_seconds.")
        reply = judge.backend(Request(system_prompt(), prompt, SCHEMA), deadline - began)
        exchange["input_tokens"], exchange["output_tokens"] = reply.input_tokens, reply.output_tokens
        exchange["model"] = reply.model
        verdict: Verdict = masked_value(parse_verdict(reply.data))
    except JudgeError as error:
        exchange["error"] = str(error)
        exchange["input_tokens"] += error.input_tokens
        exchange["output_tokens"] += error.output_tokens
        raise
    finally:
        exchange["seconds"] = round(time.monotonic() - began, 2)
    exchange["reply"] = {**verdict, "requirements": [dict(item) for item in verdict["requirements"]]}
    return verdict


def _inside_project(path: str, evidence: Evidence) -> str | None:
    path = posixpath.normpath(path.replace("\\", "/"))
    inner = relative(evidence.root, path) if path.startswith("/") or path[1:2] == ":" else path
    if inner is None or "\0" in inner or {"..", ".git", "~"} & set(inner.lower().split("/")):
        return None
    return "" if inner == "." else inner


def _read(path: str, evidence: Evidence, config: Config, judge: Judge) -> str:
    inner = _inside_project(path, evidence)
    if inner is None:
        return "[refused: outside the project]"
    if is_secret_file(inner):
        return "[refused: a secrets file]"
    if not config["judge"]["include_diff"]:
        return "[refused: this project does not share file contents]"
    text = judge.read_file(inner)
    if text is None:
        return "[not available: absent, ignored, binary, too large or not on record]"
    return (
        both_ends(redact(text), FILE_CHARACTERS - 100, 0.7) if len(text) > FILE_CHARACTERS else redact(text)
    )
