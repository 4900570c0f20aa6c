import base64
import hashlib
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from realitycheck.ledger.redact import is_secret_file, mentions_secret_file, redact


def noise(length, seed=0):
    encoded = base64.b64encode(hashlib.shake_128(bytes([seed])).digest(length * 2)).decode()
    return "".join(filter(str.isalnum, encoded))[:length]


HEX = hashlib.sha256(b"").hexdigest()
TOKENS = [
    *(prefix + noise(40) for prefix in ("sk-", "sk-proj-", "sk-ant-api03-", "ghp_", "ghs_", "github_pat_")),
    *(prefix + noise(36) for prefix in ("glpat-", "AIza", "ya29.", "xoxb-1-", "sk_live_", "whsec_", "npm_")),
    *(prefix + noise(36) for prefix in ("hf_", "gsk_", "pypi-AgE", "shpat_", "hvs.", "dckr_pat_")),
    "AKIA" + noise(16).upper(),
    "dop_v1_" + HEX,
    f"SG.{noise(22)}.{noise(43)}",
    f"eyJ{noise(20)}.eyJ{noise(40)}.{noise(43)}",
]
BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
KEY_LINES = [noise(64, 1), noise(64, 2), noise(10, 3) + "=="]


@pytest.mark.parametrize("token", TOKENS, ids=lambda token: token[:6])
@pytest.mark.parametrize("frame", ["{}", "got {} back", '["{}"]', "a\\n{}", "\x1b[32m{}\x1b[0m", "İ {}\r\n"])
def test_masks_provider_tokens(token, frame):
    assert redact(frame.format(token)) == frame.format("[masked]")


@pytest.mark.parametrize(
    "frame",
    [
        "password=§",
        "DB_PASSWORD=§ make run",
        "export API_KEY='§'",
        "API_KEY: §",
        "+  password: § # prod",
        "password = §",
        '{"client_secret": "§", "id": 1}',
        '{\\"password\\": \\"§\\"}',
        "{'password': '§'}",
        'apiKey: "§",',
        'password: str = "§"',
        'password := "§"',
        "'password' => '§',",
        'config["password"] = "§"',
        'connect(user="me", password="§")',
        "Server=db;Pwd=§;Port=1",
        "SMTP_PASS=§",
        "//example.com/:_authToken=§",
        "https://example.com/?access_token=§&page=2",
        "postgres://app:§@db:5432/app",
        "redis://:§@cache",
        "curl -H 'Authorization: Bearer §' example.com",
        '{"Authorization": "Basic §"}',
        "X-Api-Key: §",
        "curl -s -u admin:§ example.com",
        "tool --password § --verbose",
        'tool --password "§"',
        "tool --api-key=§",
        "tool --token §",
        "mysql -u root -p§ app",
        "docker login -u me -p § example.com",
        "sshpass -p '§' ssh host",
        "redis-cli -a § ping",
        "CREATE USER app WITH PASSWORD '§';",
        "machine example.com login me password §",
        "<password>§</password>",
    ],
)
@pytest.mark.parametrize("secret", ["hunter22", noise(32)], ids=["weak", "strong"])
def test_masks_a_value_by_its_context(frame, secret):
    masked = frame.replace("§", "[masked]")
    assert redact(frame.replace("§", secret)) == masked
    assert redact(masked) == masked


@pytest.mark.parametrize(
    ("frame", "secret"),
    [
        ("password: §", "swordfish"),
        ("password: §", "Tr0ub4dor&3"),
        ("PASSWORD=§", "p@ss&w0rd!"),
        ("PASSWORD=§", "my.pass.phrase1"),
        ('password = "§"', "correct horse battery staple"),
        ('password = "§"', 'a\\"b1'),
        ('password = "§', "cut off before the quote"),
        ("amqp://app:§@queue/", "p@ss"),
        ("https://§@example.com/repo.git", HEX[:40]),
        ("token: §", HEX),
        ("AWS_SECRET_ACCESS_KEY=§", f"{noise(13)}/{noise(26, 1)}"),
        ("STRIPE_KEY=§", noise(30)),
        ("SECRET=§", noise(900)),
        ("Cookie: session=§", noise(20)),
        ("https://example.com/a?sig=§&b=1", noise(30)),
    ],
    ids=lambda value: value[:20],
)
def test_masks_the_whole_of_an_awkward_value(frame, secret):
    assert redact(frame.replace("§", secret)) == frame.replace("§", "[masked]")


@pytest.mark.parametrize(
    "text",
    [
        "token = lexer.next()",
        "password: str",
        "password: SecretStr",
        "secret: Uint8Array;",
        "password: Optional[str] = None",
        'api_key = os.environ["API_KEY"]',
        "const apiKey = process.env.API_KEY;",
        "API_KEY=os.getenv('API_KEY')",
        "login(user=user, password=password)",
        "login(password=pw)",
        "Password: pass,",
        "self.password = hashed",
        "if password == other:",
        'input("Your password: ") + other("x")',
        'getpass("Password: ")',
        'password: "Password is required",',
        'API_KEY = "OPENAI_API_KEY"',
        "API_KEY=$API_KEY",
        "API_KEY=\nOTHER=value1",
        "token: ${{ secrets.TOKEN }}",
        "API_KEY=<your key>",
        "postgres://app:${PASSWORD}@db/app",
        "http://localhost:3000/@scope/name",
        "ssh://git@example.com:22/a.git",
        "Authorization: `Bearer ${token}`",
        'token = "identifier"',
        "max_tokens=4096",
        "PWD=/home/dev",
        "--- PASS: TestAdd (0.00s)",
        "use --password to log in",
        "docker login --password-stdin",
        "mkdir -p build && mysql -p",
        "task-list-item-checkbox-container-element",
        f"commit {HEX[:40]}",
        "id: 123e4567-e89b-12d3-a456-426614174000",
        f'if line == "{BEGIN}":\n    return parse(line)\n',
    ],
)
def test_leaves_ordinary_text_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    "lines", [[BEGIN, *KEY_LINES, END], [BEGIN, *KEY_LINES], [*KEY_LINES, END]], ids="abc"
)
@pytest.mark.parametrize("joint", ["\n", "\r\n", "\\n", "\n+", "\n    12\t", "\nkey.txt:3:", '\\n" +\n  "'])
def test_masks_a_private_key_even_when_cut(lines, joint):
    text = "the start stays\n" + joint.join(lines) + "\nthe end stays"
    masked = redact(text)
    assert not any(line[:8] in masked for line in KEY_LINES)
    assert masked.startswith("the start stays\n") and masked.endswith("\nthe end stays")
    assert masked.count("\n") == text.count("\n")
    assert redact(masked) == masked


def test_json_stays_json():
    document = {"key": "\n".join([BEGIN, *KEY_LINES, END]), "password": "hunter22", "id": 7}
    assert json.loads(redact(json.dumps(document)))["id"] == 7


PIECES = [
    *"=:\"' \n\\@&",
    "password",
    "API_KEY",
    "--token",
    "://",
    "Bearer ",
    "x1",
    noise(44),
    BEGIN,
    END,
    TOKENS[0],
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_keeps_lines_and_is_idempotent(text):
    masked = redact(text)
    assert masked.count("\n") == text.count("\n")
    assert redact(masked) == masked


def test_imports_nothing_slow():
    script = (
        "import sys, re; a = set(sys.modules); import realitycheck.ledger.redact; print(*set(sys.modules) "
        "- a)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {name.partition(".")[0] for name in loaded.split()} == {"realitycheck"}


@pytest.mark.parametrize(
    "path",
    [
        ".env",
        "app/.ENV.Local",
        "prod.env",
        ".envrc",
        ".env.bak",
        "id_rsa",
        "C:\\me\\.ssh\\deploy",
        "tls/server.KEY",
        "a.pem",
        ".npmrc",
        ".aws/credentials",
        "config/secrets.yml",
        "credentials.json",
        "service-account-1.json",
        "prod.tfvars",
    ],
)
def test_secret_files(path):
    assert is_secret_file(path)


@pytest.mark.parametrize(
    "path",
    [
        ".env.example",
        ".env.local.SAMPLE",
        "example.env",
        "id_rsa.pub",
        "env.py",
        "src/secrets.py",
        "credentials.ts",
        ".env.d.ts",
        "environment.yml",
        "keys.json",
        ".ssh/known_hosts",
        "docs/secrets.md",
        ".venv/pyvenv.cfg",
    ],
)
def test_ordinary_files(path):
    assert not is_secret_file(path)


@pytest.mark.parametrize(
    "command",
    [
        "cat .env",
        "grep X .env.local",
        "head ~/.ssh/id_rsa",
        "cd app && sudo /bin/cat '.ENV' | sort",
        "cat .env 2>/dev/null",
        "cat .env*",
        "cat < .env",
        "sed -n 1,5p .env",
        "git show HEAD:.env",
        "git diff -- .env",
        'echo "$(cat .env)"',
        "bash -c 'cat .env'",
        "docker exec web cat /app/.env",
        "python -c \"print(open('.env').read())\"",
        "for f in .env .env.local; do cat $f; done",
        "find . -name .env -exec cat {} +",
        "grep -r KEY --include=*.env .",
        "Get-Content C:\\app\\.env",
        "source .env && printenv",
        ". ./.env; echo $API_KEY",
    ],
)
def test_commands_that_print_a_secret_file(command):
    assert mentions_secret_file(command)


@pytest.mark.parametrize(
    "command",
    [
        "source .env && pytest",
        "source .env && pytest | tail -5",
        "docker run --env-file .env app",
        "node --env-file=.env --test | head",
        "export $(cat .env | xargs) && npm test",
        "export $(grep -v '^#' .env | xargs); pytest",
        "cp .env.example .env",
        "cat .env.example",
        "cat .env.example > .env",
        "echo .env >> .gitignore",
        "grep .env .gitignore",
        "grep -q KEY .env && pytest",
        "grep -rn process.env src",
        "jq .key data.json",
        "git commit -m 'cat .env'",
        "ls -la .env",
    ],
)
def test_commands_that_do_not(command):
    assert not mentions_secret_file(command)


@given(st.lists(st.sampled_from([*"|;&()<>`'\"$ \n", "cat ", ".env", "sh ", "git ", "export "])).map("".join))
def test_a_command_without_a_secret_file_is_never_withheld(command):
    mentions_secret_file(command)
    assert not mentions_secret_file(command.replace(".env", "env.py"))
