"""Where the gate is being set up, and what each host's ``install`` module provides."""

import importlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from realitycheck.config.edits import Edits
from realitycheck.config.sources import home_folder
from realitycheck.hosts import program
from realitycheck.hosts.claude.overlap import main_work_tree
from realitycheck.ledger.events import Json
from realitycheck.workspace.locate import project_root

SCOPES = ("local", "project", "user")


class Site(NamedTuple):
    cwd: Path
    environ: Mapping[str, str]
    scope: str
    edits: Edits
    notes: list[str]  # for the user, once the edits are made

    @classmethod
    def at(cls, cwd: str, environ: Mapping[str, str], scope: str = "local") -> "Site":
        return cls(Path(cwd).resolve(), environ, scope, Edits(), [])

    def in_scope(self, scope: str) -> "Site":
        return self._replace(scope=scope)

    @property
    def root(self) -> Path:
        return Path(project_root(str(self.cwd)))

    @property
    def main_root(self) -> Path:
        return Path(main_work_tree(str(self.root)))

    @property
    def home(self) -> Path:
        return Path(home_folder(self.environ))

    def words(self, *arguments: str) -> list[str]:
        """Our command. A teammate has the program somewhere else, so shared files hold its bare name."""
        return [*([program.NAME] if self.scope == "project" else program.absolute()), *arguments]

    def can_start(self, name: str) -> bool:
        return program.can_start(name, self.environ.get("PATH", ""))


class Checkup(NamedTuple):
    healthy: list[str]
    notices: list[str]
    problems: list[str]  # each ends with its fix


class Installer(Protocol):
    NAME: str
    TITLE: str
    STOP_EVENT: str
    DEFAULT_STOP_TIMEOUT: int
    TIMEOUT_UNITS_PER_SECOND: int
    ALLOWS_COMMENTS: bool  # in its JSON settings
    MERGES_EQUAL_HOOKS: bool  # the same command in two files runs once
    TOOLS: Mapping[str, tuple[str, ...]]  # by event, patterns for the tools that it must match

    def hooks_file(self, site: Site) -> Path: ...

    def hooks_for(self, words: list[str]) -> Json:
        """The "hooks" object that runs the program ``words`` at every event we need."""

    def hook_sources(self, site: Site) -> list[Path]:
        """Every file that the host reads hooks from when it starts in ``site.cwd``."""

    def add(self, site: Site) -> None:
        """Add what goes with the hooks, such as the MCP server."""

    def remove(self, site: Site) -> None:
        """Undo ``add``."""

    def examine(self, site: Site, checkup: Checkup) -> bool:
        """Check what is special to this host. True if it runs the gate without init's hooks."""


def installer(host: str) -> Installer:
    return importlib.import_module(f"realitycheck.hosts.{host}.install")
