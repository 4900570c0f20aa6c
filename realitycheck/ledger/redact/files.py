"""Files whose whole content is secret, and commands that would print it."""

import re


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


_NAMES = _words(
    ".boto .dev.vars .dockercfg .envrc .flaskenv .git-credentials .htpasswd .my.cnf .netrc .npmrc .pgpass "
    ".pypirc .s3cfg .secret .secrets .vault-token .vault_pass _netrc kubeconfig"
)
_SUFFIXES = _words(".env .pem .key .p8 .p12 .pfx .ppk .jks .keystore .kdbx .keytab .tfvars .tfstate")
_PATHS = _words(
    "/.aws/credentials /.docker/config.json /.kube/config /.gem/credentials /gh/hosts.yml /.codex/auth.json"
    " /.composer/auth.json /.cargo/credentials /.tfstate.backup /etc/shadow"
)
_SSH_KEYS = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
_STORES = ("secret", "secrets", "credentials", "creds")
_STORE_PREFIXES = ("client_secret", "service-account", "service_account", "serviceaccountkey")
_STORE_FORMATS = ("json", "yaml", "yml", "toml", "ini", "txt", "properties", "csv")
_TEMPLATES = _words("defaults dist example examples pub sample schema template tmpl tpl")
_CODE = {"py", "js", "mjs", "cjs", "ts", "go", "rs", "rb", "java", "md"}


def is_secret_file(path: str) -> bool:
    """Whether ``path`` is an env, key or credentials file, rather than a template of one."""
    path = "/" + path.replace("\\", "/").lower()
    name = path.rpartition("/")[2].rstrip("~")
    for backup in (".bak", ".backup", ".old", ".orig"):
        name = name.removesuffix(backup)
    stem, _, extension = name.rpartition(".")
    if extension in _CODE or any(part in _TEMPLATES for part in _name_parts(name)):
        return False
    if name in _NAMES or name.endswith(_SUFFIXES) or path.endswith(_PATHS):
        return True
    if name.startswith((".env.", ".env-", ".env_", ".dev.vars.", *_SSH_KEYS)):
        return True
    if "/.ssh/" in path:
        return bool(name) and name not in ("config", "known_hosts", "authorized_keys")
    if extension not in _STORE_FORMATS:
        return False
    words = _name_parts(stem)
    return (
        words[-1] in _STORES
        or stem.partition(".")[0] in _STORES
        or (extension == "json" and stem.startswith(_STORE_PREFIXES))
    )


def _name_parts(name: str) -> list[str]:
    return name.replace("_", ".").replace("-", ".").split(".")


_SIGNS = _words("env id_ secret cred ssh account config auth hosts shadow") + _NAMES + _SUFFIXES
_PRINTERS = _words(
    "base64 bat batcat cat column comm cut dd diff fold gc get-content head hexdump less more nl od openssl"
    " paste rev select-string sort strings tac tail tee tr type uniq xxd"
)
# These take a pattern or a program first, which may name a file without reading it.
_FILTERS = {"grep", "egrep", "fgrep", "rg", "ag", "sed", "awk", "gawk", "jq", "yq", "findstr"}
_INTERPRETERS = {"python", "python3", "node", "ruby", "perl", "php"}
_SHELLS = {"sh", "bash", "zsh", "pwsh", "powershell", "cmd", "ssh", "eval"}
_NEVER_PRINT = {"echo", "printf", "ls", "cp", "mv", "rm", "touch", "chmod", "test", "[", "source", ".", "wc"}
_WORD = r"""(?:[^\s"'|;&()<>`]++|"[^"]*+"|'[^']*+')++|\|\||[|;&()<>`\n]"""


def mentions_secret_file(command: str) -> bool:
    """Whether a shell command may print what a secret file holds. Loading one does not count."""
    lowered = command.lower()
    return any(sign in lowered for sign in _SIGNS) and _prints_secret(lowered, depth=0)


def _prints_secret(command: str, depth: int) -> bool:
    words: list[str] = []
    loading = listed = loaded = False
    for word in [*re.findall(_WORD, command), ";"]:
        if word not in ("|", "||", ";", "&", "(", ")", "`", "\n"):
            words.append(word)
            continue
        if not loading and _reads_secret(words, depth, listed):
            return True
        if loaded and _prints_environment(words):
            return True
        loaded = loaded or ((loading or words[:1] in (["source"], ["."])) and any(map(_names_secret, words)))
        if words[:1] in (["for"], ["find"], ["ls"]):
            listed = listed or any(map(_names_secret, words))
        if word in ("(", "`") and words:  # export $(cat .env) hands the text to the shell alone
            loading = words[0] in ("export", "env", "eval", "source", ".") and len(words) > 1
        elif word != "|":
            loading = False
        words = []
    return False


def _prints_environment(words: list[str]) -> bool:
    if words[:1] in (["echo"], ["printf"]):
        return any(re.search(r"\$\{?[a-z_]", word) for word in words)
    return words in (["env"], ["set"]) or words[:1] == ["printenv"]


def _reads_secret(words: list[str], depth: int, listed: bool) -> bool:
    if depth < 2 and any(
        "$(" in word and _prints_secret(word.strip('"'), depth + 1) for word in words if word[0] == '"'
    ):
        return words[0] not in ("export", "eval")
    for index, word in enumerate(words[:64]):  # the program follows wrappers such as sudo or docker exec
        program = word.rpartition("/")[2]
        if program in _NEVER_PRINT and index == 0:
            return False
        if program not in _PRINTERS and program not in _FILTERS | _INTERPRETERS | _SHELLS | {"git"}:
            continue
        rest = words[index + 1 :]
        if program in _SHELLS:
            if depth < 2 and any(_prints_secret(w[1:-1], depth + 1) for w in rest[:8] if w[0] in "\"'"):
                return True
            continue
        if program in _INTERPRETERS:
            code = " ".join(rest) if {"-c", "-e", "-p", "-r", "-ne", "-pe"}.intersection(rest[:2]) else ""
            reads = "open(" in code or "read" in code or program == "perl"
            return reads and any(map(_names_secret, re.split(r"""["'\s]""", code)))
        if program == "git" and not {"show", "diff", "blame", "cat-file", "grep", "-p"}.intersection(
            rest[:4]
        ):
            return False
        files = _inputs(program, rest)
        indirect = "xargs" in words[:index] or "{}" in rest or any("$" in file for file in files)
        found = words[0] == "find" and any(map(_names_secret, words[:index]))
        return found or (listed and indirect) or any(map(_names_secret, files))
    return False


def _inputs(program: str, arguments: list[str]) -> list[str]:
    """The arguments whose content would reach the output."""
    if program == "sed" and any(argument.startswith("-i") for argument in arguments):
        return []
    if "grep" in program and {"-q", "-c", "-l", "--quiet"}.intersection(arguments):
        return []
    pairs = list(zip(["", *arguments], arguments, strict=False))
    if any(
        before == ">" and word != "/dev/null" and not word.startswith("/dev/") for before, word in pairs
    ) and ("2" not in arguments):
        return []
    files = [word for before, word in pairs if word[0] != "-" and before not in (">", "--exclude", "-out")]
    if program == "tee":
        return [word for before, word in pairs if before == "<"]
    included = [word for word in arguments if word.startswith("--include=")]
    return included + (files[1:] if program in _FILTERS else files)


def _names_secret(word: str) -> bool:
    path = word.replace('"', "").replace("'", "").rpartition("=")[2].rpartition(":")[2]
    return is_secret_file(path.rstrip("*")) or (path.endswith("*") and is_secret_file(path[:-1] + "x"))
