"""Asking for a JSON object, and finding it in whatever comes back."""

import json
import re
from collections.abc import Iterator

from realitycheck.judge.backends.failures import OTHER_MODEL, failure
from realitycheck.judge.model import Request
from realitycheck.ledger.events import Json

_MOST_FALSE_STARTS = 50  # each may read to the end of the text
_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def system_with_schema(request: Request) -> str:
    """For servers and clients that cannot enforce a schema, or that silently do not."""
    schema = json.dumps(request.schema, separators=(",", ":"))
    return (
        f"{request.system}\n\nAnswer with one JSON object that fits this schema, and nothing else:\n{schema}"
    )


def as_plain_text(prompt: str) -> str:
    """Clients run a prompt that starts with a slash as a command."""
    return prompt if prompt.lstrip()[:1] not in ("/", "!", "") else f"The material to judge:\n{prompt}"


def objects_in(text: str) -> Iterator[Json]:
    """The outermost JSON objects in ``text``, whatever prose, fences or log lines surround them."""
    decoder = json.JSONDecoder(strict=False)
    opening = re.compile(r'\{\s*"')
    position = false_starts = 0
    while false_starts < _MOST_FALSE_STARTS and (start := opening.search(text, position)):
        try:
            found, position = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            position = max(error.pos, start.end())
            false_starts += 1
        except (ValueError, RecursionError):
            return
        else:
            yield found


def verdict_in(text: str, schema: Json, tokens: tuple[int, int], fix: str = OTHER_MODEL) -> Json:
    """The object with most of the schema's fields. Of equals the last: drafts and quotes come first."""
    fields = set(schema.get("properties", ()))
    best: Json | None = None
    for found in objects_in(text):
        if best is None or len(fields & found.keys()) >= len(fields & best.keys()):
            best = found
    if best is None or (fields and fields.isdisjoint(best)):
        raise failure("The judge's answer held no verdict", fix, text.strip() or "it was empty", tokens)
    return best


def table(value: object, *path: str) -> Json:
    """The object at ``path`` in someone else's JSON, or an empty one."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def total(counts: Json, *names: str) -> int:
    return sum(count for name in names if type(count := counts.get(name)) is int and count > 0)


def tokens_used(usage: Json) -> tuple[int, int]:
    """Input and output tokens, from usage in the form of the Messages API."""
    return total(usage, *_INPUT_COUNTS), total(usage, "output_tokens")


def tokens_estimated(sent: str, received: str) -> tuple[int, int]:
    """For a judge that reports no usage, so that the session's budget still runs down."""
    return (len(sent) + 3) // 4, (len(received) + 3) // 4
