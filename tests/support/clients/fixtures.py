"""The real clients, each living in the test's home."""

import pytest

from tests.support.clients.client import Claude, Codex, Gemini

pytest.register_assert_rewrite("tests.support.clients.gated")


@pytest.fixture
def claude(home):
    return Claude(home)


@pytest.fixture
def codex(home):
    return Codex(home)


@pytest.fixture
def gemini(home):
    return Gemini(home)
