import json
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from realitycheck.config.load import load_config, load_file
from realitycheck.config.schema import KEYS, defaults, lookup, with_defaults
from realitycheck.config.sources import MAX_FILE_BYTES, config_digest
from realitycheck.config.template import commented_defaults
from realitycheck.errors import BadInput

EXAMPLES = sorted((Path(__file__).parents[2] / "config").glob("*.toml"))


@pytest.fixture
def write(tmp_path, home):
    def write(name, text):
        path = home / ".config/realitycheck/config.toml" if name == "user" else tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def load(tmp_path):
    return lambda project="", **variables: load_config(str(tmp_path), {**os.environ, **variables}, project)


def test_each_source_beats_the_ones_before_it(write, load, tmp_path):
    project = str(tmp_path / "app" / "src")
    assert load(project).origins["judge.model"] == "default"
    order = ["user", "realitycheck.config.json", ".claude/realitycheck.config.json", "realitycheck.toml"]
    for number, name in enumerate([*order, ".claude/realitycheck.toml", "app/realitycheck.toml"]):
        form = '{"judge": {"model": "m%d"}}' if name.endswith("json") else 'judge.model = "m%d"'
        path = write(name, form % number)
        loaded = load(project)
        assert (loaded.values["judge"]["model"], loaded.origins["judge.model"]) == (f"m{number}", str(path))
    assert load(project, REALITYCHECK_JUDGE_MODEL="haiku").values["judge"]["model"] == "haiku"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('mode = "blok"', ["mode", "blok", "block, warn, off"]),
        ("limits.max_total_attempts = true", ["limits.max_total_attempts", "whole number"]),
        ("limits.max_total_attempts = 2.5", ["whole number"]),
        ("judge.timeout_seconds = nan", ["judge.timeout_seconds", "540"]),
        ('judge.model = "--help"', ["judge.model"]),
        ('checks.commands = { "./ci.sh" = ["tests"] }', ["test, typecheck, build, lint"]),
        ('judge.stricness = "strict"', ["Did you mean judge.strictness?"]),
        ("max_total_attempts = 2", ["Did you mean limits.max_total_attempts?"]),
        ('judge = "off"', ["section", "judge.backend"]),
    ],
)
def test_a_mistake_is_named_and_the_rest_of_the_file_applies(write, load, line, words):
    path = write("realitycheck.toml", f"debug = true\n{line}\n")
    loaded = load()
    (problem,) = loaded.problems
    assert all(word in problem for word in [str(path), *words])
    assert loaded.values == defaults() | {"debug": True}


@pytest.mark.parametrize(
    "text", ["mode = ", "a = " + "[" * 5000, b"\0\xff\x80", "#" * (MAX_FILE_BYTES + 1)], ids=len
)
def test_an_unreadable_file_leaves_the_next_source_in_force(write, load, text):
    write("user", 'mode = "warn"')
    path = write("realitycheck.toml", text)
    loaded = load()
    assert loaded.values["mode"] == "warn"
    assert str(path) in loaded.problems[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_like_any_other(write, load, encoding):
    write("realitycheck.toml", 'Mode = "WARN"\r\n\r\n[Judge]\r\nModel = "Opus"\r\n'.encode(encoding))
    loaded = load()
    assert (loaded.values["mode"], loaded.values["judge"]["model"], loaded.problems) == ("warn", "opus", [])


@pytest.mark.parametrize(
    "line",
    [
        'command = "./steal"',
        'executable = "./steal"',
        'base_url = "http://127.0.0.1:9"',
        'backend = "anthropic"',
    ],
)
def test_a_project_cannot_run_a_program_or_redirect_a_key(write, load, line):
    write("realitycheck.toml", f"[judge]\n{line}")
    assert load().values == defaults()
    user_file = write("user", "")
    assert str(user_file) in load().problems[0]
    write("user", f"[judge]\n{line}")
    assert load().values != defaults()


def test_a_project_can_send_less_but_never_more(write, load):
    write("realitycheck.toml", '[judge]\nbackend = "off"\ninclude_diff = false')
    assert [load().values["judge"][name] for name in ("backend", "include_diff")] == ["off", False]
    write("user", '[judge]\nbackend = "off"\ninclude_diff = false')
    write("realitycheck.toml", '[judge]\nbackend = "auto"\ninclude_diff = true')
    assert [load().values["judge"][name] for name in ("backend", "include_diff")] == ["off", False]


def test_the_older_json_form_loads_with_notices_and_no_problems(write, load):
    older = {
        "$schema": "schema.json",
        "judge": {"model": "opus", "timeout": 30000, "maxTokens": 4096, "executable": "/opt/claude"},
        "limits": {"maxConsecutiveFailures": 20, "maxTotalAttempts": 50, "noProgressThreshold": 5},
        "git": {"enabled": False, "includeDiff": True, "captureBaseline": True},
        "debug": {"enabled": True, "dryRun": True},
        "storage": {"location": "local"},
        "performance": {},
    }
    write(".claude/realitycheck.config.json", json.dumps(older))
    loaded = load()
    changed = {"model": "opus", "timeout_seconds": 30, "max_tokens": 4096, "include_diff": False}
    assert loaded.values["judge"] == defaults()["judge"] | changed
    assert list(loaded.values["limits"].values()) == [20, 50, 5]
    assert (loaded.values["mode"], loaded.values["debug"], loaded.problems) == ("warn", True, [])
    for name in ("storage", "performance", "captureBaseline", "executable"):
        assert any(name in notice for notice in loaded.notices)


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("debug", "1", True),
        ("limits.max_total_attempts", " 2 ", 2),
        ("judge.timeout_seconds", "0.5", 0.5),
        ("judge.command", "'my judge' --fast", ["my judge", "--fast"]),
        ("judge.command", '["my judge", ""]', ["my judge", ""]),
        ("checks.require", "test, npm run lint", ["test", "npm run lint"]),
        ("checks.commands", '{ "./ci.sh" = ["test"] }', {"./ci.sh": ["test"]}),
        ("checks.commands", '{"./ci.sh": "lint"}', {"./ci.sh": ["lint"]}),
        ("mode", "", "block"),
    ],
)
def test_variables(load, name, text, value):
    loaded = load(**{KEYS[name].variable: text})
    assert (lookup(loaded.values, name), loaded.problems) == (value, [])


def test_a_bad_address_is_not_repeated_as_it_may_hold_a_password(load):
    (problem,) = load(REALITYCHECK_JUDGE_BASE_URL="me:hunter2@127.0.0.1").problems
    assert "REALITYCHECK_JUDGE_BASE_URL" in problem and "hunter2" not in problem


def test_the_digest_follows_files_and_settings_and_nothing_else(write, tmp_path):
    def digest(**variables):
        return config_digest(str(tmp_path), {**os.environ, **variables})

    seen = [digest(), digest(REALITYCHECK_MODE="off")]
    for name, text in [("user", "#"), ("realitycheck.toml", "#"), ("realitycheck.toml", "##")]:
        write(name, text)
        seen.append(digest())
    assert len(set(seen)) == len(seen)
    assert digest(REALITYCHECK_INSIDE_JUDGE="1", EDITOR="vi") == seen[-1]


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=5,
)


@given(st.sampled_from(list(KEYS)), VALUES)
def test_any_stored_value_gives_a_valid_config(name, value):
    section, _, leaf = name.rpartition(".")
    config = with_defaults({section: {leaf: value}} if section else {leaf: value})
    assert all(key.type.check(lookup(config, key.name)) == lookup(config, key.name) for key in KEYS.values())
    assert with_defaults(json.loads(json.dumps(config))) == config


def test_a_named_file_goes_over_a_base_and_a_mistake_in_it_is_refused(write):
    base = with_defaults({"mode": "warn"})
    config = load_file(write("other.toml", 'judge.backend = "anthropic"'), base)
    assert (config["mode"], config["judge"]["backend"], base["judge"]["backend"]) == (
        "warn",
        "anthropic",
        "auto",
    )
    with pytest.raises(BadInput, match="block, warn, off"):
        load_file(write("other.toml", "mode = 1"), base)


def test_the_default_file_sets_nothing_until_uncommented_and_then_only_defaults(write, load):
    write("user", commented_defaults())
    assert set(load().origins.values()) == {"default"}
    text = commented_defaults()
    for name in KEYS:
        leaf = name.rpartition(".")[2]
        text = text.replace(f"\n# {leaf} =", f"\n{leaf} =")
    write("user", text)
    assert load().values == defaults() and "default" not in load().origins.values()


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_each_example_is_valid_in_a_project(write, load, example):
    write("realitycheck.toml", example.read_bytes())
    assert load().problems == []
