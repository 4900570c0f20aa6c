"""Reads files as they are committed, for the judge. GitPython is slow to import, so only it loads this."""

import os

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
            tree = repository.commit(commit).tree
            found = tree / path if path else tree
            if isinstance(found, git.Tree):
                return "".join(f"{item.path}{'' if item.type == 'blob' else '/'}\n" for item in found)
            if not isinstance(found, git.Blob) or found.size > MAX_COPIED_BYTES:
                return None
            data: bytes = found.data_stream.read()
    except (KeyError, ValueError, OSError, git.GitError, git.ODBError):
        return None
    return None if b"\0" in data[:8000] else decode(data)
