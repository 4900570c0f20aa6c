"""How Claude Code pays, told from its settings. Login tokens are never opened."""

import json
import os
from collections.abc import Mapping
from typing import NamedTuple

from realitycheck.judge.backends.answers import table
from realitycheck.judge.backends.locate import home
from realitycheck.ledger.events import Json
from realitycheck.text import decode

API_KEY = "ANTHROPIC_API_KEY"
AUTH_TOKEN = "ANTHROPIC_AUTH_TOKEN"
CLOUDS = {"bedrock": "Amazon Bedrock", "vertex": "Google Vertex AI", "foundry": "Microsoft Foundry"}


class Account(NamedTuple):
    payer: str
    withhold_key: bool = False  # `claude -p` bills any key that it can see, approved or not


def cloud(environ: Mapping[str, str]) -> str:
    switches = {name: environ.get(f"CLAUDE_CODE_USE_{name.upper()}", "") for name in CLOUDS}
    return next(
        (name for name, on in switches.items() if on.strip().lower() in ("1", "true", "yes", "on")), ""
    )


def account(environ: Mapping[str, str]) -> Account:
    """In the client's own order: a cloud, a bearer token, a key, a key helper, the login."""
    settings = _read(os.path.join(_config_folder(environ), "settings.json")) or {}
    env = {**environ, **{name: str(value) for name, value in table(settings, "env").items()}}
    stray_key = bool(env.get(API_KEY)) and not _key_is_chosen(env, agent_is_running=True)
    if provider := cloud(env):
        payer = f"Your {CLOUDS[provider]} account pays"
    elif env.get(AUTH_TOKEN):
        payer = f"The account behind {AUTH_TOKEN} pays"
    elif env.get(API_KEY) and not stray_key:
        payer = f"The API key in {API_KEY} pays"
    elif settings.get("apiKeyHelper"):
        payer = "The API key from your apiKeyHelper pays"
    else:
        payer = "Your Claude Code login (subscription or Console account) pays"
    unused = f"; {API_KEY} is not used, as you have not approved it there" if stray_key else ""
    return Account(f"{payer}, through Claude Code{unused}.", stray_key)


def sdk_pays_alike(environ: Mapping[str, str], agent_is_running: bool) -> bool:
    """Whether the SDK would bill what Claude Code bills, for when the client cannot be found."""
    if cloud(environ) or environ.get(AUTH_TOKEN):
        return agent_is_running
    return bool(environ.get(API_KEY)) and _key_is_chosen(environ, agent_is_running)


def _key_is_chosen(environ: Mapping[str, str], agent_is_running: bool) -> bool:
    """The user approved the key when the client asked, or the agent has nothing else to run on."""
    state = _read(os.path.join(environ.get("CLAUDE_CONFIG_DIR") or home(environ), ".claude.json"))
    if state is None:
        return False
    ending = environ[API_KEY].strip()[-20:]  # all that the client keeps of a key
    for answer, endings in sorted(table(state, "customApiKeyResponses").items()):
        if answer in ("approved", "rejected") and isinstance(endings, list) and ending in endings:
            return answer == "approved"
    signed_in = (
        state.get("oauthAccount")
        or "primaryApiKey" in state
        or "CLAUDE_CODE_OAUTH_TOKEN" in environ
        or os.path.exists(os.path.join(_config_folder(environ), ".credentials.json"))
    )
    # The interactive client never uses a key without asking.
    return agent_is_running and not signed_in and environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "1"


def _config_folder(environ: Mapping[str, str]) -> str:
    return environ.get("CLAUDE_CONFIG_DIR") or os.path.join(home(environ), ".claude")


def _read(path: str) -> Json | None:
    """Empty if there is no such file, and None if it cannot be read."""
    try:
        with open(path, "rb") as file:
            return table(json.loads(decode(file.read())))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, RecursionError):
        return None
