"""Every way a judgement fails, worded alike on all backends: one line, the cause and then the fix."""

import re

from realitycheck.judge.model import JudgeError
from realitycheck.text import one_line

LIVE_CHECK = 'Check it with `realitycheck doctor`, or set judge.backend to "off".'
OTHER_MODEL = "If it happens again, set judge.model to another model."

_STATUS = r"(?i)(?:status|error|code|http)\W{1,6}([45]\d\d)\b"
_SIGNED_OUT = r"(?i)not logged in|/login|authenticat|auth method|unauthorized|api[ _]key"
_OUT_OF_QUOTA = r"(?i)quota|(?:rate|usage)[ _]limit|credit balance|hit your \w* ?limit"
_UNREACHABLE = r"(?i)ECONN|ENOTFOUND|(?:unable to|cannot) connect|connection|fetch failed|sending request"
_OLD_CLIENT = r"(?i)unknown (?:option|argument)|unexpected argument|unrecognized subcommand"


def safe_line(text: str, limit: int = 400) -> str:
    from realitycheck.ledger.redact import redact

    # Masked before it is shortened, since half a secret is no longer recognised.
    return one_line(redact(text[:20_000]), limit)


def failure(cause: str, fix: str, detail: str = "", tokens: tuple[int, int] = (0, 0)) -> JudgeError:
    """``detail`` is what a server or program said. It is shortened, so that the fix always shows."""
    said = safe_line(detail, 140).rstrip(".")
    return JudgeError(f"{safe_line(cause)}{f' ({said})' if said else ''}. {fix}", *tokens)


def too_slow(who: str, seconds: float) -> JudgeError:
    return failure(
        f"{who} gave no verdict within {max(seconds, 0):.3g} s",
        "Raise judge.timeout_seconds, or set judge.model to a faster model.",
    )


def rejected(
    who: str, detail: str, sign_in: str, status: int | None = None, tokens: tuple[int, int] = (0, 0)
) -> JudgeError:
    """An API error. Clients often give only its text, so the status may have to be read from that."""
    detail = detail[:20_000]
    if status is None and (found := re.search(_STATUS, detail)):
        status = int(found[1])
    if status in (402, 429) or re.search(_OUT_OF_QUOTA, detail):
        cause, fix = "is rate-limited or out of quota", "Wait, or set judge.backend to another judge."
    elif status in (401, 403) or re.search(_SIGNED_OUT, detail):
        cause, fix = "did not accept the credentials", sign_in
    elif status == 404:
        cause, fix = "does not know the model or the address", "Check judge.model and the base URL."
    elif status == 413 or re.search(r"(?i)too long|context (?:size|window|length)", detail):
        cause, fix = "found the brief too long", "Use a model or server with a larger context."
    elif (status or 0) >= 500 or re.search(r"(?i)overloaded|high demand", detail):
        cause, fix = "is failing or overloaded", "The next stop tries again."
    elif re.search(_UNREACHABLE, detail):
        cause, fix = "could not reach its server", "Check the network and any proxy."
    elif re.search(_OLD_CLIENT, detail):
        cause, fix = "is too old to judge", "Update it."
    else:
        cause, fix = "failed", LIVE_CHECK
    return failure(f"{who} {cause}", fix, detail, tokens)


def check_ending(stop_reason: object, tokens: tuple[int, int]) -> None:
    """Raise if the Messages API says that the answer is not a whole verdict."""
    endings = {
        "refusal": ("The model declined to judge this work", OTHER_MODEL),
        "max_tokens": ("The verdict was cut off at the output limit", "Raise judge.max_tokens."),
        "model_context_window_exceeded": (
            "The brief did not fit the model's context",
            "Use a model or server with a larger context.",
        ),
        "schema_enforcement_failed": ("The model could not keep to the verdict's format", OTHER_MODEL),
    }
    if ending := endings.get(str(stop_reason)):
        raise failure(*ending, tokens=tokens)
