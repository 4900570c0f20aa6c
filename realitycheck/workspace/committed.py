"""Reads files as they are committed, for the judge. GitPython is slow to import, so only it loads this."""

import os
import posixpath

from realitycheck.text import decode
from realitycheck.workspace import git as own_git
from realitycheck.workspace.files import MAX_COPIED_BYTES


def read_committed(folder: str, commit: str, path: str) -> str | None:
    """A text file's content or a folder's listing. A link gives its target's name, never its content."""
    try:
        import git
    except ImportError:  # how GitPython reports that git itself is missing
        return None
    try:
        with git.Repo(folder) as repository:
            unset = {name: None for name in os.environ if name.startswith("GIT_")}
            repository.git.update_environment(**{**unset, **own_git.environment()})
            # Through git itself: GitPython's own object reader knows only SHA-1.
            name = f"{commit}:{path}"
            if repository.git.cat_file("-t", name) == "tree":
                rows = repository.git.ls_tree("-z", name).split("\0")[:-1]
                return "".join(_entry(path, row) for row in rows)
            if int(repository.git.cat_file("-s", name)) > MAX_COPIED_BYTES:
                return None
            data: bytes = repository.git.cat_file(
                "blob", name, stdout_as_string=False, strip_newline_in_stdout=False
            )
    except (ValueError, OSError, git.GitError):
        return None
    return None if b"\0" in data[:8000] else decode(data)


def _entry(folder: str, row: str) -> str:
    details, _, name = row.partition("\t")
    return posixpath.join(folder, name) + ("\n" if " blob " in details else "/\n")
