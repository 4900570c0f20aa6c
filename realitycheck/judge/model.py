"""What the gate needs from a model, whichever way it is reached."""

from typing import NamedTuple, Protocol

from realitycheck.ledger.events import Json

INSIDE_JUDGE = "REALITYCHECK_INSIDE_JUDGE"
"""Set for every program that judges. A hook that sees it does nothing, so judging never recurses."""


class Request(NamedTuple):
    system: str
    prompt: str
    schema: Json


class Reply(NamedTuple):
    data: Json  # the model's JSON object, not yet validated
    input_tokens: int = 0  # cached ones included
    output_tokens: int = 0
    model: str = ""


class JudgeError(Exception):
    """No verdict. The message names the cause and its fix, and is shown to the user."""

    def __init__(self, message: str, input_tokens: int = 0, output_tokens: int = 0) -> None:
        super().__init__(message)
        self.input_tokens = input_tokens
        self.output_tokens = output_tokens


class Backend(Protocol):
    def __call__(self, request: Request, seconds: float, /) -> Reply:
        """Answer within ``seconds``, retries included, or raise JudgeError."""
