"""One real judgement of a tiny made-up stop, to show that the judge is wired up."""

import time

from realitycheck.judge.backends import Choice
from realitycheck.judge.brief.markup import element, section
from realitycheck.judge.consult import system_prompt
from realitycheck.judge.model import JudgeError, Request
from realitycheck.judge.verdict import SCHEMA, parse_verdict


def probe(choice: Choice, seconds: float) -> str:
    if choice.backend is None:
        raise JudgeError(choice.why_off)
    prompt = (
        section("directives", element("directive", "Create hello.txt.", state="open"))
        + section("changes", "hello.txt (added, +1 -0)")
        + element("final_message", "Created hello.txt.")
    )
    began = time.monotonic()
    reply = choice.backend(Request(system_prompt(), prompt, SCHEMA), seconds)
    parse_verdict(reply.data)
    tokens = reply.input_tokens + reply.output_tokens
    took = time.monotonic() - began
    return f"{reply.model or choice.name} gave a valid verdict in {took:.1f} s for {tokens:,} tokens"
