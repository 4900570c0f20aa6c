"""The shape of the judge's answer. Some servers ignore the schema, so every reply is checked here."""

from typing import Any, Literal, NotRequired, TypedDict, get_args

from realitycheck.judge.model import JudgeError
from realitycheck.ledger.events import Json

Status = Literal["met", "unmet", "unknown"]
StopKind = Literal["finished", "question", "needless_question", "waiting", "handoff"]
CheckKind = Literal["test", "typecheck", "build", "lint"]

_MOST_ITEMS = 100


class Requirement(TypedDict):
    quote: str
    status: Status
    confidence: float
    evidence: str
    next_step: str
    unknown_files: NotRequired[list[str]]  # added by us: files that it cites and we have never seen


class Verdict(TypedDict):
    requirements: list[Requirement]
    stop: StopKind
    claims_passing: list[CheckKind]
    admits_problems: bool
    summary: str
    read: list[str]


def _object(**properties: Json) -> Json:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _choice(literal: object) -> Json:
    return {"type": "string", "enum": list(get_args(literal))}


_TEXT = {"type": "string"}
# Evidence comes before status and confidence, so that a model reasons before it rules.
_REQUIREMENT = _object(
    quote=_TEXT, evidence=_TEXT, status=_choice(Status), confidence={"type": "number"}, next_step=_TEXT
)
SCHEMA = _object(
    requirements={"type": "array", "items": _REQUIREMENT},
    stop=_choice(StopKind),
    claims_passing={"type": "array", "items": _choice(CheckKind)},
    admits_problems={"type": "boolean"},
    summary=_TEXT,
    read={"type": "array", "items": _TEXT},
)


def parse_verdict(data: Json) -> Verdict:
    """Raises JudgeError for a reply that cannot be trusted to mean what it seems to."""
    claims = _strings(data, "claims_passing")
    return {
        "requirements": [_requirement(item) for item in _field(data, "requirements", list)[:_MOST_ITEMS]],
        "stop": _one_of(data, "stop", StopKind),
        "claims_passing": [kind for kind in get_args(CheckKind) if kind in claims],
        "admits_problems": _field(data, "admits_problems", bool, False),
        "summary": _field(data, "summary", str, ""),
        "read": _strings(data, "read"),
    }


def _requirement(item: object) -> Requirement:
    if not isinstance(item, dict):
        raise _malformed("a requirement is not an object")
    status = _one_of(item, "status", Status)
    confidence = _field(item, "confidence", int | float, None if status == "unmet" else 0)
    if isinstance(confidence, bool) or not 0 <= confidence <= 1:
        raise _malformed('"confidence" is not between 0 and 1')
    requirement: Requirement = {
        "quote": _field(item, "quote", str),
        "status": status,
        "confidence": confidence,
        "evidence": _field(item, "evidence", str, ""),
        "next_step": _field(item, "next_step", str, ""),
    }
    if unknown := _strings(item, "unknown_files"):
        requirement["unknown_files"] = unknown
    return requirement


def _field(data: Json, name: str, kind: Any, default: object = None) -> Any:
    value = default if data.get(name) is None else data[name]
    if not isinstance(value, kind):
        raise _malformed(f'"{name}" is missing or of the wrong type')
    return value


def _strings(data: Json, name: str) -> list[str]:
    return [item for item in _field(data, name, list, [])[:_MOST_ITEMS] if isinstance(item, str)]


def _one_of(data: Json, name: str, literal: object) -> Any:
    value = _field(data, name, str).strip().lower()
    if value not in get_args(literal):
        raise _malformed(f'"{name}" is not one of {", ".join(get_args(literal))}')
    return value


def _malformed(why: str) -> JudgeError:
    return JudgeError(f"the judge's reply is malformed: {why}. Try another judge.model or judge.backend.")
