"""Config files as people have them today. Add samples; never edit one."""

import os
import tomllib
from pathlib import Path

import pytest

from realitycheck.config.load import load_config

SAMPLES = Path(__file__).parent / "samples"
SAVED_AS = pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)


def load(sample, target, root, encoding, newline):
    target.parent.mkdir(parents=True)
    target.write_text((SAMPLES / sample).read_text("utf-8"), encoding, newline=newline)
    loaded = load_config(str(root), os.environ, "")
    assert loaded.problems == []
    return loaded.values


@SAVED_AS
def test_every_key_of_the_first_release_keeps_its_meaning(home, tmp_path, encoding, newline):
    values = load("format-1.toml", home / ".config/realitycheck/config.toml", tmp_path, encoding, newline)
    for name, written in tomllib.loads((SAMPLES / "format-1.toml").read_text("utf-8")).items():
        assert (
            values[name].items() >= written.items() if isinstance(written, dict) else values[name] == written
        )


@SAVED_AS
def test_the_older_json_keeps_its_meaning(tmp_path, encoding, newline):
    values = load(
        "older-plugin.json", tmp_path / ".claude/realitycheck.config.json", tmp_path, encoding, newline
    )
    judge = {"model": "haiku", "timeout_seconds": 45, "max_tokens": 8000, "include_diff": False}
    limits = {"max_consecutive_failures": 2, "max_total_attempts": 4, "no_progress_threshold": 2}
    assert values["judge"].items() >= judge.items()
    assert values["limits"].items() >= limits.items()
    assert values["debug"] is True
