"""Runs the set-up commands in this process, from a test's repository."""

import json
from typing import NamedTuple

from realitycheck.commands.parser import dispatch

HOOK_FILES = {
    "claude": ".claude/settings.local.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
}


class Ran(NamedTuple):
    code: int
    out: str
    err: str


def runner(repo, monkeypatch, capsys):
    monkeypatch.chdir(repo.path)

    def run(*arguments):
        return Ran(dispatch(arguments), *capsys.readouterr())

    return run


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def contents(*folders):
    """Every file's bytes, with git's own left out but for the exclude file."""
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if ".git" not in path.parts or path.name == "exclude"}
