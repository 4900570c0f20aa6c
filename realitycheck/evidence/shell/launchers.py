"""Programs that only start another one and hand back its exit status."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from realitycheck.evidence.shell.model import program_name


class Launcher(NamedTuple):
    """Lists of words are separated by spaces."""

    verbs: str = ""  # one of these comes before the command
    values: str = ""  # options that take a value
    operands: int = 0  # arguments before the command, such as a duration or a container
    directory: str = ""  # options that name the working directory
    packages: str = ""  # options that select workspace members
    remote: bool = False  # the command sees another file system


class Launch(NamedTuple):
    argv: tuple[str, ...]
    directory: str = "."
    packages: tuple[str, ...] = ()
    remote: bool = False
    detached: bool = False


_CONTAINER = Launcher(
    "exec run",
    "-e --env --env-file -u --user -w --workdir -v --volume --mount --name --network --net -p --publish "
    "--platform --entrypoint -f --file --profile --project-name --project-directory -m --memory --cpus "
    "--gpus --add-host --cap-add --security-opt --shm-size --tmpfs -l --label --pull --index --context",
    operands=1,
    remote=True,
)
_UV_VALUES = (
    "--with -w --with-requirements --with-editable --python -p --extra --group --only-group --no-group "
    "--env-file --from --index --index-url --extra-index-url --cache-dir --project"
)
_CONDA = Launcher("run", "-n --name -p --prefix", directory="--cwd")

LAUNCHERS = {
    **dict.fromkeys(("nohup", "command", "builtin", "exec", "unbuffer", "chronic", "setsid"), Launcher()),
    **dict.fromkeys(("cross-env", "caffeinate", "winpty", "corepack", "valgrind", "pnpx"), Launcher()),
    **dict.fromkeys(("timeout", "gtimeout"), Launcher(values="-s --signal -k --kill-after", operands=1)),
    **dict.fromkeys(("npx", "bunx"), Launcher("", "-p --package", 0, "--prefix --cwd", "-w --workspace")),
    **dict.fromkeys(("docker", "podman", "docker-compose", "podman-compose", "nerdctl"), _CONTAINER),
    **dict.fromkeys(("conda", "mamba", "micromamba"), _CONDA),
    **dict.fromkeys(("pipenv", "pdm", "hatch", "rye", "pipx", "devbox"), Launcher("run", "--spec -e --env")),
    **dict.fromkeys(("bundle", "rbenv", "pyenv", "asdf", "composer", "opam"), Launcher("exec")),
    **dict.fromkeys(("c8", "nyc"), Launcher(values="-r --reporter --include --exclude")),
    "time": Launcher(values="-f -o"),
    "env": Launcher(values="-u --unset", directory="-C --chdir"),
    "sudo": Launcher(values="-u --user -g --group"),
    "nice": Launcher(values="-n"),
    "ionice": Launcher(values="-c -n"),
    "stdbuf": Launcher(values="-i -o -e"),
    "taskset": Launcher(operands=1),
    "flock": Launcher(values="-w", operands=1),
    "xargs": Launcher(values="-I -n -P -L -d -a -s"),
    "xvfb-run": Launcher(values="-s --server-args -n -e"),
    "xcrun": Launcher(values="--sdk"),
    "dotenv": Launcher(values="-e -f -v -c"),
    "direnv": Launcher("exec", operands=1),
    "rustup": Launcher("run", operands=1),
    **dict.fromkeys(("rtk", "sail"), Launcher()),
    "uv": Launcher("run", _UV_VALUES, directory="--directory", packages="--package"),
    "uvx": Launcher(values=_UV_VALUES, directory="--directory"),
    "poetry": Launcher("run", "-P --project", directory="-C --directory"),
    "pixi": Launcher("run", "-e --environment --manifest-path"),
    "coverage": Launcher("run", "--source --rcfile --include --omit --data-file"),
    "npm": Launcher("exec x", "--package", directory="--prefix -C", packages="-w --workspace"),
    "pnpm": Launcher("exec dlx", directory="-C --dir", packages="--filter -F"),
    "yarn": Launcher("exec dlx", "-p", directory="--cwd"),
    "bun": Launcher("x", directory="--cwd"),
    "kubectl": Launcher("exec", "-n --namespace -c --container --context", operands=1, remote=True),
    "ssh": Launcher(values="-i -p -o -l -F -J", operands=1, remote=True),
}
_MOST_LAYERS = 12


def unwrap(argv: Sequence[str]) -> Launch:
    """The command that ``argv`` finally starts, and where."""
    launch = Launch(tuple(argv))
    for _ in range(_MOST_LAYERS):
        inner = _peel(launch) if launch.argv else None
        if inner is None or not inner.argv:
            break
        launch = inner
    return launch


def _peel(launch: Launch) -> Launch | None:
    name, rest = program_name(launch.argv[0]), launch.argv[1:]
    if name == "python" or (launch.argv[0].startswith("$") and rest[:1] == ("-m",)):
        return launch._replace(argv=_python_module(rest))
    if name in ("mise", "nix", "fnm") and rest[:1] in (("exec",), ("x",), ("develop",), ("shell",)):
        start = next((i for i, word in enumerate(rest) if word in ("--", "-c", "--command")), len(rest))
        return launch._replace(argv=rest[start + 1 :])
    if name == "go" and len(rest) > 1 and _is_go_tool(*rest[:2]):
        return launch._replace(argv=rest[1:])
    if name not in LAUNCHERS or (name == "command" and rest[:1] in (("-v",), ("-V",))):
        return None
    if name == "rtk" and len(rest) > 1 and rest[0] in ("proxy", "err", "test", "summary"):
        rest = rest[1:]
    inner = _after_options(LAUNCHERS[name], rest, launch)
    if inner and name == "ssh":
        return inner._replace(argv=("sh", "-c", " ".join(inner.argv)))
    return inner


def _is_go_tool(verb: str, tool: str) -> bool:
    return verb in ("run", "tool") and program_name(tool) in ("golangci-lint", "staticcheck", "gotestsum")


def _python_module(arguments: tuple[str, ...]) -> tuple[str, ...]:
    for index, word in enumerate(arguments):
        if word == "-m":
            return arguments[index + 1 :]
        if word.startswith("-m"):
            return (word[2:], *arguments[index + 1 :])
        if word in ("-c", "-") or not (word.startswith("-") or arguments[index - 1] in ("-W", "-X")):
            break
    return ()


def _after_options(launcher: Launcher, arguments: tuple[str, ...], launch: Launch) -> Launch | None:
    verbs, operands = launcher.verbs.split(), launcher.operands
    valued = f"{launcher.values} {launcher.directory} {launcher.packages}".split()
    words = enumerate(arguments)
    for index, word in words:
        option, has_value, value = word.partition("=")
        if word in ("--help", "--version"):
            return None
        if word.startswith("-"):
            if option in valued and not has_value:
                value = next(words, (0, ""))[1]
            if option in launcher.directory.split():
                launch = launch._replace(directory=posixpath.join(launch.directory, value))
            elif option in launcher.packages.split():
                launch = launch._replace(packages=(*launch.packages, value))
            elif launcher is _CONTAINER and re.fullmatch(r"-[it]{0,2}d[it]{0,2}|--detach", word):
                launch = launch._replace(detached=True)
        elif verbs:
            if word in verbs:
                verbs = []
            elif word not in ("compose", "container", "tool"):
                return None
        elif operands:
            operands -= 1
        elif not (has_value and option.isidentifier()) and word != "{":
            return launch._replace(argv=arguments[index:], remote=launch.remote or launcher.remote)
    return None
