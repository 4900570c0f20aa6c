"""``hook``: one payload in, one reply out. Whatever goes wrong, the exit code is 0 and the user is told."""

from __future__ import annotations

import json
import os
import sys

from realitycheck import hosts
from realitycheck.errors import BadInput, Problem
from realitycheck.hosts import Answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    import argparse

    from realitycheck.hosts import Call
    from realitycheck.ledger.events import Json

MAX_PAYLOAD_BYTES = 32_000_000


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", choices=hosts.HOSTS, default="claude", help="who sends the payload")


def run(args: argparse.Namespace) -> int:
    return answer_stdin(["--host", args.host])


def answer_stdin(arguments: list[str]) -> int:
    if os.environ.get("REALITYCHECK_INSIDE_JUDGE"):
        return 0
    try:
        reply = _reply(arguments)
    except Exception as error:
        reply = {"systemMessage": _apology(error, None)}  # the one field that every host shows
    if reply:
        try:
            sys.stdout.write(json.dumps(reply) + "\n")
            sys.stdout.flush()
        except OSError:
            os._exit(0)  # the host has gone, and a flush at exit would fail again
    return 0


def _reply(arguments: list[str]) -> Json:
    host = _host(arguments)
    adapter = hosts.adapter(host)
    payload = _payload()
    call = adapter.read(payload, os.environ)
    if call is None:
        return {}
    try:
        answer = _answer_or_recover(call, host, payload)
    except Exception as error:
        answer = Answer(tell_user=_apology(error, call))
    return adapter.reply(call, answer)


def _host(arguments: list[str]) -> str:
    words = [word for argument in arguments for word in argument.split("=", 1)]
    if not words:
        return "claude"
    if len(words) == 2 and words[0] == "--host" and words[1] in hosts.HOSTS:
        return words[1]
    raise BadInput(
        f"the hook takes only --host {'|'.join(hosts.HOSTS)}, not {' '.join(arguments)}. "
        "Run realitycheck init."
    )


def _payload() -> Json:
    data = sys.stdin.buffer.read(MAX_PAYLOAD_BYTES + 1)
    if len(data) > MAX_PAYLOAD_BYTES:
        raise BadInput(f"the hook's payload is over {MAX_PAYLOAD_BYTES // 1_000_000} MB.")
    try:
        payload = json.loads(data.removeprefix(b"\xef\xbb\xbf").decode("utf-8", "replace"))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"the hook's payload is not JSON that can be read ({error}).") from None
    if not isinstance(payload, dict):
        raise BadInput("the hook's payload is not a JSON object.")
    return payload


def _answer_or_recover(call: Call, host: str, payload: Json) -> Answer:
    from realitycheck.ledger import database

    try:
        return _answer(call, host, payload)
    except Exception as error:
        if not database.is_corruption(error):
            raise
    kept = database.set_aside(_ledger_folder(call))
    answer = Answer() if call.moment == "stop" else _answer(call, host, payload)
    notice = (
        f"realitycheck: the ledger was corrupt and is kept{f' as {kept}' if kept else ''}. A new one has "
        "started, so what was asked before now is not judged."
    )
    answer.tell_user = f"{notice}\n{answer.tell_user}".strip()
    return answer


def _answer(call: Call, host: str, payload: Json) -> Answer:
    from realitycheck.live import hook, settings

    session = hook.open_session(call, host, os.environ)
    try:
        typed = call.event["text"] if call.moment == "prompt" and call.event["kind"] == "prompt" else ""
        if own := hosts.own_command(typed):
            from realitycheck.commands.slash import answer

            return Answer(refuse=answer(session, *own))
        result = hook.handle(session, call, host, os.environ)
        if settings.switches(session).get("debug"):
            from realitycheck.live import log

            log.write(session.ledger.folder, "payload", log.without_secret_files(call.event, payload))
        return result
    finally:
        session.ledger.close()


def _ledger_folder(call: Call) -> str:
    from realitycheck.workspace import locate

    return locate.ledger_folders([call.project or call.cwd], os.environ)[0]


def _apology(error: Exception, call: Call | None) -> str:
    import traceback

    from realitycheck.ledger.redact import redact
    from realitycheck.live import log
    from realitycheck.text import one_line

    cause = str(error)
    if not isinstance(error, Problem):
        logged = call and log.write(_ledger_folder(call), "traceback", traceback.format_exc())
        cause = f"{type(error).__name__}: {error}. Run realitycheck doctor"
        cause += f"; details are in {logged}." if logged else "."
    lost = "This stop is not judged" if call and call.moment == "stop" else "This event is not recorded"
    return f"realitycheck: {lost}: {one_line(redact(cause), 600)}"
