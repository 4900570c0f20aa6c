"""`realitycheck config show` and `config set`."""

import argparse
import json
import os
import sys
from pathlib import Path

from realitycheck.config import parse, sources, toml_edit
from realitycheck.config.edits import Edits
from realitycheck.config.load import load_config
from realitycheck.config.schema import KEYS, lookup
from realitycheck.config.template import commented_defaults, restriction
from realitycheck.errors import BadInput, Refusal
from realitycheck.text import plain
from realitycheck.workspace.locate import project_root


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    show = actions.add_parser("show", help="each effective value, and where it came from")
    show.add_argument("--json", action="store_true", help="print the config, nested as in the file")
    edit = actions.add_parser("set", help="change one value, keeping the rest of the file")
    edit.add_argument("key", metavar="KEY", help="a dotted name, such as judge.model")
    edit.add_argument("value", metavar="VALUE", help="a word, a number, or a TOML list or table")
    edit.add_argument(
        "--scope",
        choices=("project", "user"),
        help="the file to edit (default: the project's, or the user's for what a project cannot set)",
    )


def run(args: argparse.Namespace) -> int:
    return _show(args.json) if args.action == "show" else _set(args.key, args.value, args.scope)


def _show(as_json: bool) -> int:
    cwd = os.getcwd()
    loaded = load_config(project_root(cwd), os.environ, cwd)
    if as_json:
        print(json.dumps(loaded.values, indent=2))
    else:
        for name in KEYS:
            setting = f"{name} = {toml_edit.inline(lookup(loaded.values, name))}"
            print(plain(f"{setting:42}  # {loaded.origins[name]}"))
    sys.stdout.flush()
    for problem in loaded.problems:
        print(f"realitycheck: {plain(problem)}", file=sys.stderr)
    return BadInput.exit_code if loaded.problems else 0


def _set(name: str, text: str, scope: str | None) -> int:
    key = parse.find_key(name)
    value = parse.from_text(key, text)
    if scope == "project" and not key.open_to_project(value):
        raise Refusal(f"{key.name} was not changed. {restriction(key)} Use `--scope user`.")
    cwd = os.getcwd()
    root = project_root(cwd)
    for_user = scope == "user" or not key.open_to_project(value)
    path = sources.user_file(os.environ) if for_user else _project_file(root, cwd)
    _edit(Path(path), key.name, value)

    print(plain(f"Set {key.name} = {toml_edit.inline(value)} in {path}."))
    if for_user and not scope:
        print(f"That is your own file, for all your projects. {restriction(key)}")
    loaded = load_config(root, os.environ, cwd)
    if lookup(loaded.values, key.name) != value:
        print(plain(f"It has no effect here, because {loaded.origins[key.name]} overrides it."))
    return 0


def _project_file(root: str, cwd: str) -> str:
    """The strongest TOML file, or a new one beside the strongest JSON file, which it then overrides."""
    for folder in sources.project_folders(root, cwd):
        if existing := sources.project_files(folder):
            return (
                os.path.join(folder, sources.PROJECT_FILES[0]) if parse.is_json(existing[0]) else existing[0]
            )
    return os.path.join(root, sources.PROJECT_FILES[0])


def _edit(path: Path, name: str, value: object) -> None:
    edits = Edits()
    if path.exists():
        parse.parse_document(str(path), parse.read_text(str(path)))
    text = edits.read(path) or commented_defaults()
    try:
        edits.write(path, toml_edit.set_value(text, tuple(name.split(".")), value))
    except ValueError as error:
        raise BadInput(f"{path} was left alone: {error}. Edit it by hand.") from None
    edits.apply()
