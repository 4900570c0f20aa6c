"""Pins the config at each prompt, so that an agent that edits it changes nothing for that turn."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from realitycheck.config.schema import Config
    from realitycheck.ledger.events import Event, Json, Prompt
    from realitycheck.live.session import Session

_ALL_SESSIONS = ""


def current_digest(session: Session, environ: Mapping[str, str]) -> str:
    from realitycheck.config.sources import config_digest

    return config_digest(session.row.root, environ, session.row.project)


def load(session: Session, environ: Mapping[str, str]) -> tuple[Config, list[str]]:
    from realitycheck.config.load import load_config

    loaded = load_config(session.row.root, environ, session.row.project)
    return loaded.values, loaded.problems


def pin(session: Session, prompt: Prompt, environ: Mapping[str, str]) -> None:
    """Put the config into the prompt. Parsing TOML is slow, so the result is kept until a source changes."""
    from realitycheck import __version__
    from realitycheck.ledger.masking import masked

    digest, name = current_digest(session, environ), f"config {__version__} {session.row.project}"
    kept = session.ledger.memo(_ALL_SESSIONS, name)
    if not kept or kept["config_digest"] != digest:
        config, problems = load(session, environ)
        blank: Prompt = {"kind": "prompt", "origin": "typed", "text": "", "config_digest": digest}
        kept = masked({**blank, "config": dict(config), "config_problems": problems})
        session.ledger.save_memo(_ALL_SESSIONS, name, kept)
    prompt["config"], prompt["config_digest"] = kept["config"], digest
    if kept["config_problems"]:
        prompt["config_problems"] = kept["config_problems"]
    wanted = {"mode": kept["config"]["mode"], "debug": kept["config"]["debug"]}
    if switches(session) != wanted:
        session.ledger.save_memo(session.id, "switches", wanted)


def switches(session: Session) -> Json:
    """The pinned ``mode`` and ``debug``, which every hook needs; empty before the first prompt."""
    return session.ledger.memo(session.id, "switches") or {}


def in_force(session: Session, events: Sequence[Event], environ: Mapping[str, str]) -> Config:
    from realitycheck.config.schema import with_defaults
    from realitycheck.evidence.turns import pinning_prompt

    prompt = pinning_prompt(events)
    if prompt is None:
        return load(session, environ)[0]
    # A secret in judge.command or judge.base_url was masked in the pinned copy.
    if "[masked]" in str(prompt["config"]) and prompt["config_digest"] == current_digest(session, environ):
        return load(session, environ)[0]
    return with_defaults(prompt["config"])
