"""Keeps a local set-up out of `git status` through .git/info/exclude, which is never committed."""

import re
from pathlib import Path

from realitycheck.hosts.setup.site import Site
from realitycheck.workspace import git
from realitycheck.workspace.locate import common_git_dir, work_trees

_MARK = "# realitycheck init"


def is_tracked(path: Path) -> bool:
    """Whether the repository around ``path`` tracks it, or the file there that it links to."""
    root = _work_tree(path)
    if root is None or not path.exists():
        return False
    names = [
        place.relative_to(root).as_posix() for place in (path, path.resolve()) if place.is_relative_to(root)
    ]
    return bool(git.run(str(root), "--literal-pathspecs", "ls-files", "-z", "--", *names))


def may_write(site: Site, path: Path) -> bool:
    """A local set-up never edits a tracked file."""
    return site.scope != "local" or not is_tracked(path)


def claim(site: Site, path: Path) -> None:
    """Hide a file of the local scope from git, or show one that is now meant to be committed."""
    if site.scope != "user":
        _set_hidden(site, path, site.scope == "local")


def release(site: Site, path: Path) -> None:
    if site.scope != "user":
        _set_hidden(site, path, False)


def _work_tree(path: Path) -> Path | None:
    trees = (Path(tree) for folder in path.parents[:3] for tree in work_trees(str(folder)))
    return next((tree for tree in trees if path.is_relative_to(tree)), None)


def _set_hidden(site: Site, path: Path, hidden: bool) -> None:
    if (root := _work_tree(path)) is None:
        return
    target = path.resolve() if path.resolve().is_relative_to(root) else path
    pattern = re.sub(r"([*?\[\\])", r"\\\1", target.relative_to(root).as_posix())
    entry = f"{_MARK}\n/{pattern}\n"  # each has its own mark, so that a line the user wrote is never taken
    exclude = Path(common_git_dir(str(root)) or "") / "info" / "exclude"
    text = site.edits.read(exclude) or ""
    if hidden and entry not in text:
        site.edits.write(exclude, text + ("\n" if text and not text.endswith("\n") else "") + entry)
    elif not hidden and entry in text and not _used_elsewhere(site, root, target):
        site.edits.write(exclude, text.replace(entry, ""))


def _used_elsewhere(site: Site, root: Path, target: Path) -> bool:
    """All work trees share one exclude file, and another may still have its own local set-up."""
    if site.scope != "local" or not Path(common_git_dir(str(root)) or "", "worktrees").is_dir():
        return False
    lines = git.run(str(root), "worktree", "list", "--porcelain").decode(errors="replace").splitlines()
    trees = {Path(line.removeprefix("worktree ")).resolve() for line in lines if line.startswith("worktree ")}
    return any((tree / target.relative_to(root)).exists() for tree in trees - {root})
