"""Read fields of untrusted JSON. A value of the wrong type counts as absent."""

import json

from realitycheck.ledger.events import Json
from realitycheck.text import encodable


def as_dict(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_dicts(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def as_text(value: object) -> str:
    return encodable(value) if isinstance(value, str) else ""


def as_int(value: object) -> int | None:
    if isinstance(value, str) and len(value) < 12 and value.removeprefix("-").isdecimal():
        return int(value)
    return value if type(value) is int and abs(value) < 2**53 else None


def embedded(value: object) -> Json:
    """An object that may have been stored as a JSON string."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        try:
            return as_dict(json.loads(value))
        except (ValueError, RecursionError):
            return {}
    return as_dict(value)
