"""Every test runs with an empty home and none of the caller's settings."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.agent import Agent
from tests.support.repo import Repo

pytest_plugins = ["tests.support.clients.fixtures"]

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

LEAKY_PREFIXES = (
    "REALITYCHECK_",
    "CLAUDE",
    "ANTHROPIC_",
    "CODEX_",
    "OPENAI_",
    "GEMINI_",
    "GOOGLE_",
    "XDG_",
    "GIT_",
)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(LEAKY_PREFIXES) or name == "GITHUB_STEP_SUMMARY":
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA", "APPDATA"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    (folder / ".gitconfig").write_text(
        "[user]\nname = dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n"
    )
    return folder


@pytest.fixture
def repo(tmp_path):
    """A repository with one commit: a broken add() and its failing test."""
    return Repo.with_broken_add(tmp_path / "project")


@pytest.fixture
def agent(repo):
    return Agent(repo.path)


@pytest.fixture(scope="session")
def shared():
    """Evaluation material that is kept beside the checkout, not in it."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "corpus").is_dir():
        pytest.skip("needs the evaluation material in ../shared")
    return folder
