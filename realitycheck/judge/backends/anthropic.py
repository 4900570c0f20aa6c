"""The Messages API as the judge: where a request goes, with which credentials, and for which model."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from realitycheck.judge.backends.choice import CLAUDE_MODELS, Choice, broken
from realitycheck.judge.backends.claude_account import API_KEY, AUTH_TOKEN, CLOUDS, cloud
from realitycheck.judge.model import Reply, Request

if TYPE_CHECKING:
    from collections.abc import Mapping

    from realitycheck.config.schema import JudgeConfig

_API = "https://api.anthropic.com"
_EXTRAS = {"bedrock": "botocore", "vertex": "google.auth"}


class Route(NamedTuple):
    who: str  # the server, as messages name it
    client: str  # the SDK's class
    options: dict[str, Any]
    sign_in: str  # the fix for refused credentials
    local: bool = False


def prepare(judge: JudgeConfig, environ: Mapping[str, str]) -> Choice:
    # A base_url beats a cloud: it may be there to keep the code on this machine.
    provider = "" if judge["base_url"] else cloud(environ)
    try:
        route, payer = _to_cloud(provider) if provider else _to_server(judge["base_url"], environ)
    except ValueError as error:
        return broken("anthropic", str(error))
    model = _model(judge["model"], provider, environ)
    return Choice("anthropic", payer, partial(_ask, route, model, judge["max_tokens"]))


def _to_cloud(provider: str) -> tuple[Route, str]:
    name = CLOUDS[provider]
    if provider in _EXTRAS and not _installed(_EXTRAS[provider]):
        raise ValueError(
            f"{name} needs a package. Install anthropic[{provider}] where realitycheck is installed, "
            'or set judge.backend to "claude".'
        )
    route = Route(name, f"AsyncAnthropic{provider.title()}", {}, f"Check your {name} credentials and region.")
    return route, f"Your {name} account pays."


def _to_server(base_url: str, environ: Mapping[str, str]) -> tuple[Route, str]:
    # The SDK adds /v1 itself, and local servers advertise their address with it.
    url = (base_url or environ.get("ANTHROPIC_BASE_URL") or _API).strip().rstrip("/").removesuffix("/v1")
    host, server = _address(url)
    local = host in ("localhost", "::1") or (host.startswith("127.") and host.replace(".", "").isdecimal())
    who = "The Anthropic API" if url == _API else f"The server at {server}"
    variable = next((name for name in (AUTH_TOKEN, API_KEY) if environ.get(name, "").strip()), "")
    if not variable and url == _API:
        raise ValueError(f'{API_KEY} is not set. Set it, or set judge.backend to "auto".')
    # The SDK insists on a key, and without one it would look for a stored login.
    secret = environ[variable].strip() if variable else "none"
    options = {"base_url": url, "auth_token" if variable == AUTH_TOKEN else "api_key": secret}
    route = Route(who, "AsyncAnthropic", options, f"Check {variable or API_KEY}.", local)
    if not variable:
        return route, f"{who} judges, and no key is sent to it."
    if url == _API:
        return route, f"The account behind {variable} pays, at API prices."
    return route, f"{who} judges, and is sent {variable}, whose account pays if it charges."


def _address(url: str) -> tuple[str, str]:
    """The host, and the host with its port. Never the rest, which may hold a password."""
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname, parts.netloc.rpartition("@")[2]
    except ValueError:
        pass
    raise ValueError("The judge's base URL is not valid. Set judge.base_url like http://127.0.0.1:8080.")


def _model(name: str, provider: str, environ: Mapping[str, str]) -> str:
    """An alias means what the user has pinned it to for Claude Code, or else the newest model."""
    if not (newest := CLAUDE_MODELS.get(name.lower())):
        return name
    pinned = environ.get(f"ANTHROPIC_DEFAULT_{name.upper()}_MODEL", "").removesuffix("[1m]")
    return pinned or (f"{_bedrock_profile(environ)}.anthropic.{newest}" if provider == "bedrock" else newest)


def _bedrock_profile(environ: Mapping[str, str]) -> str:
    """Someone who picked a US or EU region expects the request to stay there."""
    area = (environ.get("AWS_REGION") or environ.get("AWS_DEFAULT_REGION", "")).partition("-")[0]
    return environ.get("ANTHROPIC_BEDROCK_REGION_PREFIX") or (area if area in ("us", "eu") else "global")


def _installed(module: str) -> bool:
    from importlib.util import find_spec

    try:
        return find_spec(module) is not None
    except ModuleNotFoundError:
        return False


def _ask(route: Route, model: str, max_tokens: int, request: Request, seconds: float) -> Reply:
    from realitycheck.judge.backends.anthropic_call import ask

    return ask(route, model, max_tokens, request, seconds)
