"""A judge that is reached through two folders: requests go into one, and answers come from the other."""

import json
import os
from pathlib import Path

from realitycheck.judge.backends.answers import tokens_estimated, verdict_in
from realitycheck.judge.consult import digest
from realitycheck.judge.model import Backend, JudgeError, Reply, Request
from realitycheck.judge.verdict import parse_verdict
from realitycheck.text import decode, encodable

MAX_ANSWER_BYTES = 2**20


def writing_briefs(folder: str, answer: Backend | None) -> Backend:
    def ask(request: Request, seconds: float) -> Reply:
        name = _file_name(request)
        brief = {"system": request.system, "prompt": encodable(request.prompt), "schema": request.schema}
        draft = Path(folder, f".{name}.{os.getpid()}")  # another job may be writing the same request
        draft.write_text(json.dumps(brief, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
        draft.replace(Path(folder, name))
        if answer is None:
            raise JudgeError(
                f"the brief {name} awaits an answer. Save one by that name, and give --verdicts."
            )
        return answer(request, seconds)

    return ask


def reading_verdicts(folder: str) -> Backend:
    def ask(request: Request, seconds: float) -> Reply:
        path = Path(folder, _file_name(request))
        if not path.is_file():
            raise JudgeError(f"there is no answer at {path}. Write its request with --briefs, and answer it.")
        if path.stat().st_size > MAX_ANSWER_BYTES:
            raise JudgeError(
                f"{path} is over the limit of {MAX_ANSWER_BYTES >> 20} MB. Keep only the verdict."
            )
        text = decode(path.read_bytes())
        tokens = tokens_estimated(request.system + request.prompt, text)
        answer = verdict_in(text, request.schema, tokens, f"Correct {path}.")
        try:
            parse_verdict(answer)
        except JudgeError as error:  # its own advice is to try another model
            raise JudgeError(f"{str(error).partition('. ')[0]}. Correct {path}.", *tokens) from None
        return Reply(answer, *tokens)

    return ask


def _file_name(request: Request) -> str:
    return f"{digest(request.prompt)}.json"
