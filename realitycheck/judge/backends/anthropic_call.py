"""One judgement through the SDK, with its import and every retry inside one deadline."""

from __future__ import annotations

import asyncio
import json
import threading
import time
from concurrent.futures import Future
from typing import TYPE_CHECKING

from realitycheck.judge.backends.answers import (
    system_with_schema,
    table,
    tokens_estimated,
    tokens_used,
    verdict_in,
)
from realitycheck.judge.backends.failures import check_ending, failure, rejected, too_slow
from realitycheck.judge.model import JudgeError, Reply, Request
from realitycheck.ledger.events import Json
from realitycheck.text import encodable

if TYPE_CHECKING:
    from anthropic import APIStatusError, AsyncAnthropic

    from realitycheck.judge.backends.anthropic import Route

_PAUSES = (0.5, 1.5)  # before each retry, unless the server names its own
_LONGEST_PAUSE = 15  # the user is waiting for the agent to stop


def ask(route: Route, model: str, max_tokens: int, request: Request, seconds: float) -> Reply:
    deadline = time.monotonic() + seconds
    body = _body(model, max_tokens, request)
    outcome: Future[str] = Future()

    def work() -> None:
        try:
            outcome.set_result(asyncio.run(_send(route, body, deadline)))
        except Exception as error:
            outcome.set_exception(error)

    # On a thread, because an import, a name lookup or a cloud's credential chain cannot be cancelled.
    threading.Thread(target=work, daemon=True).start()
    try:
        return _reply(route, request, outcome.result(seconds))
    except TimeoutError:
        raise too_slow(route.who, seconds) from None
    except JudgeError:
        raise
    except Exception as error:  # each cloud's library has its own errors
        raise failure(
            f"{route.who} could not be called", route.sign_in, _masked(route, str(error))
        ) from error


def _body(model: str, max_tokens: int, request: Request) -> Json:
    # Nothing before the cache mark varies between stops. The schema is spelled out there too,
    # because some servers ignore output_config without a word.
    system = {"type": "text", "text": system_with_schema(request), "cache_control": {"type": "ephemeral"}}
    return {
        "model": model,
        "max_tokens": max_tokens,
        "system": [system],
        "messages": [{"role": "user", "content": encodable(request.prompt)}],
        "output_config": {"format": {"type": "json_schema", "schema": request.schema}},
    }


def _client(route: Route, seconds: float) -> AsyncAnthropic:
    import anthropic

    options = dict(route.options)
    if route.local:  # HTTP_PROXY must not take the brief off this machine
        import httpx2

        options["http_client"] = httpx2.AsyncClient(trust_env=False)
    # The SDK's own retries obey any retry-after, however long, and its timeout is per read.
    client: AsyncAnthropic = getattr(anthropic, route.client)(**options, max_retries=0, timeout=seconds + 1)
    return client


async def _send(route: Route, body: Json, deadline: float) -> str:
    import anthropic

    pauses = iter(_PAUSES)
    seconds = max(deadline - time.monotonic(), 0)
    async with asyncio.timeout(seconds), _client(route, seconds) as client:
        while True:
            pause = next(pauses, None)
            try:
                response = await client.messages.with_raw_response.create(**body)
                return (await response.http_response.aread()).decode("utf-8", "replace")
            except anthropic.APIStatusError as error:
                said = table(error.body, "error").get("message") or error.message
                detail = _masked(route, f"{error.status_code}: {said}")
                problem = rejected(route.who, detail, route.sign_in, error.status_code)
                pause = pause and _pause_after(error, pause)
            except anthropic.APIConnectionError as error:
                fix = (
                    "Start it, or correct its address." if route.local else "Check the network and any proxy."
                )
                detail = _masked(route, str(error.__cause__ or error))
                problem = failure(f"{route.who} could not be reached", fix, detail)
            if pause is None or pause > min(_LONGEST_PAUSE, deadline - time.monotonic() - 1):
                raise problem
            await asyncio.sleep(pause)


def _pause_after(error: APIStatusError, usual: float) -> float | None:
    """None if asking again would not help."""
    headers = error.response.headers
    passing = error.status_code in (408, 409, 429) or error.status_code >= 500
    if not passing or headers.get("x-should-retry") == "false":
        return None
    try:
        return max(usual, float(headers.get("retry-after", usual)))
    except ValueError:
        return usual


def _masked(route: Route, text: str) -> str:
    """A gateway may echo a key in a form that no pattern knows."""
    secret = route.options.get("api_key") or route.options.get("auth_token") or ""
    return text.replace(secret, "[redacted]") if len(secret) >= 8 else text


def _reply(route: Route, request: Request, response: str) -> Reply:
    """Read as plain JSON: behind a base URL, anything may answer."""
    try:
        message = table(json.loads(response))
    except (ValueError, RecursionError):
        message = {}
    if not isinstance(blocks := message.get("content"), list):
        cause = f"{route.who} did not answer like the Messages API"
        raise failure(cause, "Check the base URL and any proxy.", _masked(route, response))
    text = "".join(str(block.get("text", "")) for block in map(table, blocks) if block.get("type") == "text")
    tokens = tokens_used(table(message, "usage"))
    if not any(tokens):
        tokens = tokens_estimated(request.system + request.prompt, text)
    check_ending(message.get("stop_reason"), tokens)
    return Reply(verdict_in(text, request.schema, tokens), *tokens, str(message.get("model") or ""))
