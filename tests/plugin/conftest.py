from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import needs
from tests.support import plugin as support


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    needs.bash()
    return support.copy_source(tmp_path_factory.mktemp("plugin") / "the user's copy")


@pytest.fixture(scope="session")
def wheels(tmp_path_factory):
    return support.pack_wheels(tmp_path_factory.mktemp("wheels"))


@pytest.fixture(scope="session")
def built(source, wheels, tmp_path_factory):
    """The plugin after two sessions have started together and uv has built its environment."""
    folder = tmp_path_factory.mktemp("built")
    (project := folder / "project").mkdir()
    path = support.tools(folder / "bin", uv=True)
    plugin = support.Plugin(source, folder / "data", project, PATH=path, **support.from_wheels(wheels))
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda session: plugin.hook("SessionStart", session=session), "ab"))
    plugin.await_build()
    return plugin


@pytest.fixture
def ready(built, repo, home):
    """The plugin in this test's home and project, with its environment built."""
    data = home / ".claude" / "plugins" / "data" / "realitycheck-realitycheck"
    plugin = support.Plugin(built.source, data, repo.path, PATH=built.env["PATH"], HOME=home)
    plugin.borrow_environments(built)
    return plugin
