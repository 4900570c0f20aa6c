"""Lays the sources over each other. A bad value is reported and skipped, so the one beneath it applies."""

import os
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from realitycheck.config import legacy, parse, sources
from realitycheck.config.schema import KEYS, Config, Key, lookup, nested
from realitycheck.errors import BadInput
from realitycheck.text import one_line

DEFAULT = "default"
_MOST_REPORTS = 20  # for one file


class Loaded(NamedTuple):
    values: Config
    origins: dict[str, str]  # for each dotted key: a file's path, a variable's name or DEFAULT
    problems: list[str]  # each names the source, the key and the fix
    notices: list[str]  # harmless, and shown only on request


class _Layers:
    """Takes the sources weakest first."""

    def __init__(self, base: Config) -> None:
        self.settings = {name: lookup(base, name) for name in KEYS}
        self.origins = dict.fromkeys(KEYS, DEFAULT)
        self.problems: list[str] = []
        self.notices: list[str] = []

    def add_file(self, path: str, user_file: str = "") -> None:
        """With ``user_file``, ``path`` is a project's, and its user-only keys belong there instead."""
        try:
            document = parse.parse_document(path, parse.read_text(path))
        except BadInput as error:
            self.problems.append(str(error))
            return
        problems: list[str] = []
        notices: list[str] = []
        found: Iterable[tuple[str, str, object]] = (
            legacy.translate(document, notices)
            if parse.is_json(path)
            else ((name, name, value) for name, value in parse.entries(document))
        )
        for written, name, raw in found:
            try:
                key = parse.find_key(name)
                value = parse.checked(key, raw, written)
            except BadInput as error:
                problems.append(str(error))
                if len(problems) >= _MOST_REPORTS:
                    break
                continue
            if not user_file or key.open_to_project(value):
                self.settings[key.name], self.origins[key.name] = value, path
            elif value != self.settings[key.name]:
                # The older plugin did allow these in a project, so there they are no mistake.
                (notices if parse.is_json(path) else problems).append(_misplaced(key, written, user_file))
        self.problems += [f"{path}: {problem}" for problem in problems]
        self.notices += [f"{path}: {one_line(notice, 500)}" for notice in notices[:_MOST_REPORTS]]

    def add_variables(self, environ: Mapping[str, str]) -> None:
        keys = {key.variable: key for key in KEYS.values()}
        for name, text in sources.setting_variables(environ).items():
            if (key := keys.get(name)) is None:
                self.notices.append(parse.unknown(name, keys))
                continue
            try:
                self.settings[key.name] = parse.from_text(key, text, name)
                self.origins[key.name] = name
            except BadInput as error:
                self.problems.append(str(error))


def _misplaced(key: Key, written: str, user_file: str) -> str:
    return (
        f"{written} is ignored: a project's file cannot run a program, redirect a key or send code out. "
        f"Set {key.name} in {user_file}, or set {key.variable}."
    )


def load_config(root: str, environ: Mapping[str, str], project: str = "") -> Loaded:
    """The effective config. Never raises."""
    layers = _Layers(nested({}))
    user_file = sources.user_file(environ)
    if os.path.lexists(user_file):
        layers.add_file(user_file)
    for path in reversed(sources.project_files(root, project)):
        layers.add_file(path, user_file)
    layers.add_variables(environ)
    return Loaded(nested(layers.settings), layers.origins, layers.problems, layers.notices)


def load_file(path: str | os.PathLike[str], base: Config) -> Config:
    """``base`` with one file laid over it. The user named the file, so it may set every key."""
    layers = _Layers(base)
    layers.add_file(os.fspath(path))
    if layers.problems:
        raise BadInput("\n".join(layers.problems))
    return nested(layers.settings)
