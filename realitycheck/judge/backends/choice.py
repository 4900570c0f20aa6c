"""A backend that is ready to call, or the reason why there is none."""

from typing import NamedTuple

from realitycheck.judge.backends.failures import safe_line
from realitycheck.judge.model import Backend, JudgeError, Reply, Request

CLAUDE_MODELS = {"opus": "claude-opus-5-6", "sonnet": "claude-sonnet-5-6", "haiku": "claude-haiku-5-5"}


class Choice(NamedTuple):
    name: str
    payer: str  # one sentence
    backend: Backend | None
    why_off: str = ""  # cause and fix; also set for a backend that was asked for and cannot work


def off(why: str) -> Choice:
    return Choice("off", "Nobody pays: no model is called.", None, safe_line(why))


def broken(name: str, why: str) -> Choice:
    """A backend that the user asked for by name. It fails on every call, so it is not overlooked."""
    message = safe_line(why)

    def fail(request: Request, seconds: float, /) -> Reply:
        raise JudgeError(message)

    return Choice(name, f"Nobody pays, as it cannot be called: {message}", fail, message)


def not_installed(client: str, executable: str) -> Choice:
    if executable:
        return broken(client, f"judge.executable ({executable}) is not a program. Set it to a full path.")
    return broken(client, f"{client} was not found. Install it, or set judge.executable to its full path.")


def model_option(model: str) -> list[str]:
    """For another vendor's client, where an alias of a Claude model stands for its own default."""
    return [] if not model or model.lower() in CLAUDE_MODELS else [f"--model={model}"]
