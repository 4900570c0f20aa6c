"""From a file's bytes, or a typed word, to checked values."""

import json
import tomllib
from collections.abc import Iterable, Iterator, Mapping

from realitycheck.config import sources, values
from realitycheck.config.schema import KEYS, Key
from realitycheck.errors import BadInput
from realitycheck.text import decode, one_line

_SWITCHES = dict.fromkeys(("true", "1", "yes", "on"), True) | dict.fromkeys(
    ("false", "0", "no", "off"), False
)
_SECTIONS = {name.partition(".")[0] for name in KEYS if "." in name}


def is_json(path: str) -> bool:
    return path.lower().endswith(".json")


def read_text(path: str) -> str:
    try:
        data = sources.read_bytes(path)
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}. Check its path and permissions.") from None
    if len(data) > sources.MAX_FILE_BYTES:
        raise BadInput(f"{path} is over the limit of {sources.MAX_FILE_BYTES // 1024} KB. Shorten it.")
    return decode(data)


def parse_document(path: str, text: str) -> dict[str, object]:
    form = "JSON" if is_json(path) else "TOML"
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        document = json.loads(text) if form == "JSON" and text.strip() else tomllib.loads(text.rstrip())
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not valid {form}: {one_line(str(error))}. Correct or delete it.") from None
    if not isinstance(document, dict):
        raise BadInput(f"{path} must hold one JSON object. Correct or delete it.")
    return document


def entries(document: Mapping[str, object], sections: Iterable[str] = ()) -> Iterator[tuple[str, object]]:
    """Each value with its dotted name. ``sections`` are opened along with our own."""
    for outer, value in document.items():
        if isinstance(value, dict) and outer.strip().lower() in {*_SECTIONS, *sections}:
            yield from ((f"{outer.strip()}.{inner.strip()}", item) for inner, item in value.items())
        else:
            yield outer.strip(), value


def _likeness(name: str, candidate: str) -> float:
    """Of the whole names, or of their last parts, for a key that is in the wrong section."""
    from difflib import SequenceMatcher

    whole = (name.lower(), candidate.lower())
    last = (whole[0].rpartition(".")[2], whole[1].rpartition(".")[2])
    return max(SequenceMatcher(None, first, second).ratio() for first, second in (whole, last))


def unknown(name: str, known: Iterable[str] = KEYS) -> str:
    """Says that there is no such setting, and which one was probably meant."""
    name = one_line(name, 80)
    if name.lower() in _SECTIONS:
        inside = ", ".join(key for key in KEYS if key.startswith(f"{name.lower()}."))
        return f"{name} is a section, not a value. It holds {inside}."
    nearest = max(known, key=lambda candidate: _likeness(name, candidate))
    if _likeness(name, nearest) >= 0.6:
        return f"{name} is not a setting. Did you mean {nearest}?"
    return f"{name} is not a setting. `realitycheck config show` lists them."


def find_key(name: str) -> Key:
    if name.lower() not in KEYS:
        raise BadInput(unknown(name))
    return KEYS[name.lower()]


def checked(key: Key, value: object, name: str = "") -> object:
    """``value`` in its normal form. ``name`` is the key as the user wrote it."""
    try:
        return key.type.check(value)
    except ValueError:
        # An address or a command line may hold a password, and this message is stored and shown.
        private = key.type in (values.URL, values.COMMAND)
        found = "not valid" if private else one_line(json.dumps(value, default=str, ensure_ascii=False), 60)
        raise BadInput(f"{name or key.name} is {found}, but must be {key.type.allowed}.") from None


def from_text(key: Key, text: str, name: str = "") -> object:
    """The value of a variable or of a command-line word, where strings need no quotes."""
    text = text.strip()
    if isinstance(key.default, bool):
        return checked(key, _SWITCHES.get(text.lower(), text), name)
    if isinstance(key.default, str):
        return checked(key, text, name)
    if isinstance(key.default, int) or text.startswith(("[", "{")):
        return checked(key, _literal(text, key, name), name)
    return checked(key, text.split(",") if key.type is values.REQUIRED_CHECKS else text, name)


def _literal(text: str, key: Key, name: str) -> object:
    for read in (json.loads, lambda toml: tomllib.loads(f"value = {toml}")["value"]):
        try:
            return read(text)
        except (ValueError, RecursionError):
            continue
    if text.startswith(("[", "{")):
        raise BadInput(f"{name or key.name} is neither TOML nor JSON. Quote each string in it.")
    return text
