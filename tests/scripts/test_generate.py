import runpy
from pathlib import Path

import pytest

from realitycheck.commands import parser

SCRIPT = Path(__file__).parents[2] / "scripts" / "generate.py"


@pytest.fixture
def generate():
    return runpy.run_path(str(SCRIPT))["main"]


def test_check_fails_on_drift_and_writes_nothing(generate, tmp_path):
    name = "hooks/claude.json"
    assert generate([name], tmp_path) == generate(["--check", name], tmp_path) == 0
    (tmp_path / name).write_text("{}")
    assert generate(["--check", name], tmp_path) == 1
    assert (tmp_path / name).read_text() == "{}"


def test_the_command_reference_has_each_action_and_option(generate, tmp_path, monkeypatch):
    monkeypatch.setattr(parser, "VERBS", {verb: parser.VERBS[verb] for verb in ("init", "config")})
    generate(["docs/commands.md"], tmp_path)
    page = (tmp_path / "docs/commands.md").read_text(encoding="utf-8")
    assert all(
        part in page for part in ("## init", r"`--host claude\|codex\|gemini`", "### config set", "`KEY`")
    )
