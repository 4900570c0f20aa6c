"""Secrets that are known by the name they are given: in env files, JSON, YAML, code and flags."""

import re

from realitycheck.ledger.redact.values import Spans, is_stand_in, looks_random

_STEMS = ("pass", "pwd", "secret", "token", "key", "credential", "auth")
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
_LONGEST_NAME = 64

_PASSWORDS = ("password", "passwd", "passphrase", "secret", "dbpass", "pgpass", "smtppass", "mailpass")
_KEY_KINDS = "api secret access private auth encryption signing master account license role subscription"
_KEYS = (*(f"{kind}key" for kind in _KEY_KINDS.split()), "secretkeybase", "clientkeydata")
_TOKEN_KINDS = "api access auth refresh session bearer bot private github gh npm slack"
_TOKENS = tuple(f"{kind}token" for kind in _TOKEN_KINDS.split())
_STAGES = ("prod", "production", "dev", "staging", "live", "test")
_NOT_VALUES = {
    *[
        "str",
        "string",
        "bytes",
        "int",
        "bool",
        "boolean",
        "number",
        "any",
        "unknown",
        "text",
        "varchar",
        "object",
        "required",
        "optional",
    ],
    *[
        "read",
        "write",
        "inherit",
        "await",
        "new",
        "not",
        "is",
        "the",
        "no",
        "missing",
        "invalid",
        "expired",
        "failed",
        "ok",
        "self",
        "this",
    ],
}

# How far a name vouches for its value.
_NONE, _IF_RANDOM, _LIKELY, _CERTAIN = range(4)


def assigned_secrets(text: str, lowered: str) -> Spans:
    spans = []
    for stem in _STEMS:
        at = lowered.find(stem)
        while at >= 0:
            ahead = text[at : at + _LONGEST_NAME]
            end = at + len(ahead) - len(ahead.lstrip(_NAME_CHARACTERS))
            if text[end : end + 1] in "=: \t\"'\\":
                behind = text[max(0, at - _LONGEST_NAME) : at]
                start = at - len(behind) + len(behind.rstrip(_NAME_CHARACTERS))
                if span := _secret_after(text, start, end):
                    spans.append(span)
                    end = span[1]
            at = lowered.find(stem, max(end, at + 1))
    return spans


def _suspicion(name: str) -> int:
    joined = name.lower().replace("_", "").replace("-", "").rstrip("0123456789")
    for stage in _STAGES:
        joined = joined.removesuffix(stage)
    shouted = name.isupper()
    if joined.endswith(_PASSWORDS) or name.endswith(("_PASS", "_PWD")) or name == "Pwd":
        return _CERTAIN
    if joined.endswith(_KEYS + _TOKENS):
        return _CERTAIN if shouted else _LIKELY
    if joined.endswith("token"):
        return _LIKELY if shouted or name.startswith("--") else _IF_RANDOM
    if joined in ("pass", "pwd"):
        return _NONE if shouted else _IF_RANDOM
    if joined.endswith(("credential", "credentials", "auth")) or name.endswith("_KEY"):
        return _NONE if "public" in joined or "cache" in joined else _IF_RANDOM
    return _NONE


def _secret_after(text: str, start: int, end: int) -> tuple[int, int] | None:
    name = text[start:end]
    ahead = text[end : end + 48]
    rest = ahead.lstrip("\\\"']").lstrip(" \t")
    flag = name.startswith("--") and ahead.startswith(" ") and not rest.startswith(("-", "=", ":"))
    if not (flag or rest.startswith(("=", ":"))) or rest.startswith(("==", "::")):
        return None
    suspicion = _suspicion(name)
    if not suspicion:
        return None
    if not flag:
        annotation, equals, assigned = rest[1:].partition(" = ")
        if rest[0] == ":" and equals and annotation.strip(" &").isidentifier():
            rest = assigned
        else:
            rest = rest[2 if rest.startswith((":=", "=>")) else 1 :]
        if rest.startswith(" ") and ahead.startswith("=") and not rest.startswith((' "', " '")):
            return None  # an empty shell variable, and then another word
    rest = rest.lstrip(" \t")
    at = end + len(ahead) - len(rest)
    separator = text[end:at]
    if rest.startswith(('b"', "b'", 'r"', "r'")):
        at, rest = at + 1, rest[1:]
    for quote in ('\\"', '"', "'", "`"):
        if rest.startswith(quote):
            if (
                text[start - 1 : start] == " "
                and ahead.startswith(": " + quote)
                and _in_string(text, start, quote)
            ):
                return None  # the quote closes a prompt, as in input("Your password: ")
            if text[start - 1 : start] == quote and not ahead.startswith(quote):
                return None
            return _quoted(text, at + len(quote), quote, suspicion)
    return _bare(text, at, name, separator, suspicion)


def _in_string(text: str, at: int, quote: str) -> bool:
    return text[max(0, at - 200) : at].rpartition("\n")[2].count(quote) % 2 == 1


def _quoted(text: str, start: int, quote: str, suspicion: int) -> tuple[int, int] | None:
    end = text.find(quote, start)
    while end > 0 and len(quote) == 1 and text[end - 1] == "\\":
        end = text.find(quote, end + 1, start + 1024)
    value = text[start : end if end >= 0 else start + 1024].partition("\n")[0].partition("\r")[0]
    if is_stand_in(value) or _names_a_secret(value) or value.startswith(("-----", "./", "~/", "http")):
        return None
    if "${" in value or value.startswith((" ", ")", ",")):
        return None
    secret = looks_random(value) or suspicion == _CERTAIN or (suspicion == _LIKELY and len(value) >= 6)
    return (start, start + len(value)) if secret else None


def _bare(text: str, start: int, name: str, separator: str, suspicion: int) -> tuple[int, int] | None:
    tight = separator == "="
    shell = tight and (name.isupper() or name.startswith("--"))
    pattern = re.compile(r"""[^\s"'`\\]*""" if shell or not tight else r"""[^\s"'`\\&;]*""")
    match = pattern.match(text, start, start + 512)
    word = match[0] if match else ""
    value = word.rstrip(",;:)}")
    if is_stand_in(word) or is_stand_in(value) or _names_a_secret(value):
        return None
    if _is_code(value) and not (shell and value[-1].isdigit() and value[0].isalpha()):
        return None
    after = text[start + len(value) : start + len(value) + 3]
    last_on_line = not after or after.startswith(("\n", "\r", " #", "\\n"))
    if looks_random(value):
        secret = True
    elif suspicion == _IF_RANDOM:
        secret = False
    elif shell or not value.replace("_", "").isalpha():
        secret = len(value) >= 4 and (
            shell or not value[0].isupper() or not value.isalnum() or value[-1].isdigit()
        )
    elif name.startswith("--"):
        secret = suspicion == _CERTAIN and not value.isupper() and (last_on_line or after.startswith(" -"))
    else:  # a plain word, which in code would be a variable or a type
        setting = not after.startswith((",", ")")) if tight else last_on_line and "=" not in separator
        secret = suspicion == _CERTAIN and setting and len(value) >= 4 and "_" not in value
        secret = secret and (value.islower() or name.isupper() or after.startswith(";"))
    if not secret:
        return None
    whole = pattern.match(text, start) if len(word) == 512 else None
    return start, whole.end() if whole else start + len(value)


def _is_code(value: str) -> bool:
    if value.lower() in _NOT_VALUES or value.startswith(
        ("(", "[", "{", "*", "&", "!", "|", "./", "~/", "/run/")
    ):
        return True
    head = value.lstrip("$@:")
    for bracket in "([<":
        head = head.partition(bracket)[0]
    parts = head.replace("?.", ".").replace("::", ".").replace("->", ".").rstrip("!?").split(".")
    if not all(part.isidentifier() for part in parts):
        return False
    return (len(parts) > 1 or head != value) and not any(looks_random(part) for part in parts)


def _names_a_secret(value: str) -> bool:
    """A label or a variable's name, such as "Enter your password" or OPENAI_API_KEY."""
    if not all(character.isalpha() or character in " _.:" for character in value):
        return False
    lowered = value.lower().rstrip(" .:")
    if " " in lowered:
        return value[0].isupper() and any(stem in lowered for stem in _STEMS)
    separate = not value.islower() or "_" in value or "." in value or lowered in ("password", "token", "key")
    return separate and lowered.endswith((*_STEMS, "password", "passwd"))
