"""Every setting, in one table. The loader, `config set`, the default file and the reference all read it."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, TypedDict, cast

from realitycheck.config import values

MAX_JUDGE_SECONDS = 540


class JudgeConfig(TypedDict):
    backend: Literal["auto", "anthropic", "claude", "codex", "gemini", "command", "off"]
    model: str
    strictness: Literal["lenient", "balanced", "strict"]
    timeout_seconds: float
    session_budget_tokens: int
    max_tokens: int
    include_diff: bool
    command: list[str]
    executable: str
    base_url: str


class LimitsConfig(TypedDict):
    max_consecutive_failures: int
    max_total_attempts: int
    no_progress_threshold: int


class ChecksConfig(TypedDict):
    require: list[str]
    commands: dict[str, list[str]]


class Config(TypedDict):
    mode: Literal["block", "warn", "off"]
    debug: bool
    judge: JudgeConfig
    limits: LimitsConfig
    checks: ChecksConfig


class Key(NamedTuple):
    name: str  # dotted, as in `config set`
    type: values.Type
    default: object
    help: str
    # A cloned repository must not run a program, redirect a key or send code out.
    user_only: bool = False
    project_may_set: object = None  # the one harmless value of a user-only key

    @property
    def variable(self) -> str:
        return "REALITYCHECK_" + self.name.upper().replace(".", "_")

    def open_to_project(self, value: object) -> bool:
        return not self.user_only or value == self.project_may_set


_TABLE = (
    Key(
        "mode",
        values.one_of("block", "warn", "off"),
        "block",
        "Send unfinished work back, only tell you about it, or do nothing.",
    ),
    Key("debug", values.BOOLEAN, False, "Log each payload, brief, verdict and traceback, redacted."),
    Key(
        "judge.backend",
        values.one_of("auto", "anthropic", "claude", "codex", "gemini", "command", "off"),
        "auto",
        "How the judge is reached. auto pays the way your agent already pays; off leaves only the rules.",
        user_only=True,
        project_may_set="off",
    ),
    Key("judge.model", values.MODEL, "sonnet", "The model that judges."),
    Key(
        "judge.strictness",
        values.one_of("lenient", "balanced", "strict"),
        "balanced",
        "How sure the judge must be before it blocks. strict blocks on lesser doubts.",
    ),
    Key(
        "judge.timeout_seconds",
        values.number(0.1, MAX_JUDGE_SECONDS, whole=False),
        90,
        "The time for a whole judgement, retries included.",
    ),
    Key(
        "judge.session_budget_tokens",
        values.number(0, 10**12),
        1_000_000,
        "The tokens that the judge may use in one session. After that only the rules apply.",
    ),
    Key(
        "judge.max_tokens",
        values.number(1, 1_000_000),
        16_000,
        "The most tokens in one reply from the API, thinking included.",
    ),
    Key(
        "judge.include_diff",
        values.BOOLEAN,
        True,
        "Show the judge what changed. When false, no diffs, files or command output are sent.",
        user_only=True,
        project_may_set=False,
    ),
    Key(
        "judge.command",
        values.COMMAND,
        [],
        "The program that the command backend runs, with its arguments.",
        user_only=True,
    ),
    Key(
        "judge.executable",
        values.PATH,
        "",
        "The claude, codex or gemini program that judges, if it is not found by itself.",
        user_only=True,
    ),
    Key("judge.base_url", values.URL, "", "Another endpoint for the anthropic backend.", user_only=True),
    Key(
        "limits.max_consecutive_failures",
        values.number(1, 1000),
        3,
        "Let the agent stop after this many blocks in a row that closed no finding.",
    ),
    Key(
        "limits.max_total_attempts",
        values.number(1, 1000),
        5,
        "Let the agent stop after this many blocks for one prompt.",
    ),
    Key(
        "limits.no_progress_threshold",
        values.number(1, 1000),
        3,
        "Let the agent go at this many stops in a row with no changed file and no new check result.",
    ),
    Key(
        "checks.require",
        values.REQUIRED_CHECKS,
        [],
        'Checks that must pass after code changes, such as ["test", "npm run lint"].',
    ),
    Key(
        "checks.commands",
        values.OWN_CHECKS,
        {},
        'The project\'s own checks, such as { "./ci.sh" = ["test", "lint"] }.',
    ),
)
KEYS = {key.name: key for key in _TABLE}


def lookup(config: object, name: str) -> object:
    """The value at a dotted name, or None."""
    for part in name.split("."):
        config = config.get(part) if isinstance(config, Mapping) else None
    return config


def nested(settings: Mapping[str, object]) -> Config:
    """The config with ``settings``, by dotted name, over the defaults. It shares no list with either."""
    config: dict[str, Any] = {}
    for key in _TABLE:
        section, _, leaf = key.name.rpartition(".")
        try:
            value = key.type.check(settings.get(key.name))
        except ValueError:
            value = key.type.check(key.default)
        (config.setdefault(section, {}) if section else config)[leaf] = value
    return cast(Config, config)


def defaults() -> Config:
    return nested({})


def with_defaults(stored: Mapping[str, object]) -> Config:
    """A whole, valid config from one that another version pinned, or that a capture holds."""
    return nested({name: lookup(stored, name) for name in KEYS})
