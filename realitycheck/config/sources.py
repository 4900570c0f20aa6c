"""Where the settings come from. This runs at every prompt, so it reads bytes and parses nothing."""

from __future__ import annotations

import hashlib
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

MAX_FILE_BYTES = 256 * 1024

# Strongest first. The JSON files belong to the older RealityCheck plugin.
PROJECT_FILES = (
    os.path.join(".claude", "realitycheck.toml"),
    "realitycheck.toml",
    os.path.join(".claude", "realitycheck.config.json"),
    "realitycheck.config.json",
)
_SETTING_VARIABLES = tuple(
    f"REALITYCHECK_{start}" for start in ("MODE", "DEBUG", "JUDGE_", "LIMITS_", "CHECKS_")
)


def home_folder(environ: Mapping[str, str]) -> str:
    return environ.get("USERPROFILE" if os.name == "nt" else "HOME") or os.path.expanduser("~")


def user_file(environ: Mapping[str, str]) -> str:
    folder = environ.get("XDG_CONFIG_HOME", "")
    if not os.path.isabs(folder):  # a relative one would let a repository supply the user's file
        folder = os.path.join(home_folder(environ), ".config")
    return os.path.join(folder, "realitycheck", "config.toml")


def project_folders(root: str, project: str = "") -> list[str]:
    """``project``, the folders between it and ``root``, and ``root``."""
    root = os.path.realpath(root)
    folder = os.path.realpath(project) if project else root
    folders = []
    while folder != root:
        folders.append(folder)
        folder = os.path.dirname(folder) if folder.startswith(os.path.join(root, "")) else root
    return [*folders, root]


def project_files(root: str, project: str = "") -> list[str]:
    """The project's config files that exist, strongest first."""
    paths = (
        os.path.join(folder, name) for folder in project_folders(root, project) for name in PROJECT_FILES
    )
    return [path for path in paths if os.path.lexists(path)]


def setting_variables(environ: Mapping[str, str]) -> dict[str, str]:
    """The variables that hold a setting. An empty one counts as unset."""
    return {name: environ[name] for name in environ if name.startswith(_SETTING_VARIABLES) and environ[name]}


def read_bytes(path: str) -> bytes:
    """At most one byte past the size limit. A pipe or a device is never opened, as reading it can hang."""
    if not os.path.isfile(path):
        raise OSError(0, "it is not a regular file" if os.path.exists(path) else "there is no such file")
    with open(path, "rb") as file:
        return file.read(MAX_FILE_BYTES + 1)


def config_digest(root: str, environ: Mapping[str, str], project: str = "") -> str:
    """Changes with any config file or variable. The same files in another work tree give the same digest."""
    parts: list[object] = [sorted(setting_variables(environ).items())]
    user = user_file(environ)
    for path in project_files(root, project) + ([user] if os.path.lexists(user) else []):
        try:
            parts.append((os.path.basename(path), read_bytes(path)))
        except OSError:
            parts.append((os.path.basename(path), None))
    return hashlib.blake2b(ascii(parts).encode(), digest_size=12).hexdigest()
