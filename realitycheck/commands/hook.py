"""``hook``: one payload in, one reply out. Whatever goes wrong, the exit code is 0 and the user is told."""

from __future__ import annotations

import json
import os
import sys

from realitycheck import hosts
from realitycheck.errors import BadInput, Problem
from realitycheck.hosts import Answer
from realitycheck.hosts import payload as fields
from realitycheck.text import decode, one_line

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
    if reply and sys.stdout:
        try:
            sys.stdout.write(json.dumps(reply) + "\n")
            sys.stdout.flush()
        except OSError:
            os._exit(0)  # the host has gone, and a flush at exit would fail again
    return 0


def _reply(arguments: list[str]) -> Json:
    host = _host(arguments)
    adapter = hosts.adapter(host)
    data = sys.stdin.buffer.read(MAX_PAYLOAD_BYTES + 1) if sys.stdin else b""
    try:
        payload = _payload(data)
        call = adapter.read(payload, os.environ)
    except Exception as error:
        return {"systemMessage": _give_up(error, _outline(data, host))}
    if call is None:
        return {}
    try:
        answer = _answer_or_recover(call, host, payload)
    except Exception as error:
        apology = _give_up(error, call)
        # Given a command of ours, the model would only pretend to carry it out.
        answer = Answer(refuse=apology) if _own_command(call) else Answer(tell_user=apology)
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


def _payload(data: bytes) -> Json:
    if len(data) > MAX_PAYLOAD_BYTES:
        raise BadInput(f"the hook's payload is over {MAX_PAYLOAD_BYTES // 1_000_000} MB.")
    try:
        payload = json.loads(decode(data))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"the hook's payload is not JSON that can be read ({error}).") from None
    if not isinstance(payload, dict):
        raise BadInput("the hook's payload is not a JSON object.")
    return payload


def _outline(data: bytes, host: str) -> Call | None:
    """Whose call it was, and of what kind, as far as a payload that cannot be read still shows."""
    try:
        return hosts.adapter(host).read(fields.outline(data), os.environ)
    except Exception:
        return None


def _answer_or_recover(call: Call, host: str, payload: Json) -> Answer:
    from realitycheck.ledger import database

    try:
        return _answer(call, host, payload)
    except Exception as error:
        if not database.is_corruption(error):
            raise
    from realitycheck.live import gaps

    notice = gaps.start_afresh(call, _ledger_folders(call))
    answer = Answer() if call.moment == "stop" else _answer(call, host, payload)
    answer.tell_user = f"{notice}\n{answer.tell_user}".strip()
    return answer


def _answer(call: Call, host: str, payload: Json) -> Answer:
    from realitycheck.live import hook, settings

    session = hook.open_session(call, host, os.environ)
    try:
        if own := _own_command(call):
            from realitycheck.commands.slash import answer

            return Answer(refuse=answer(session, *own))
        result = hook.handle(session, call, host, os.environ)
        if settings.switches(session).get("debug"):
            from realitycheck.live import log

            log.write(session.ledger.folder, "payload", log.without_secret_files(call.event, payload))
        return result
    finally:
        session.ledger.close()


def _own_command(call: Call) -> tuple[str, str] | None:
    typed = call.event["text"] if call.moment == "prompt" and call.event["kind"] == "prompt" else ""
    return hosts.own_command(typed)


def _ledger_folders(call: Call) -> list[str]:
    from realitycheck.workspace import locate

    return locate.ledger_folders([call.project, call.cwd] if call.project else [call.cwd], os.environ)


def _give_up(error: Exception, call: Call | None) -> str:
    if call and call.moment == "after_tool":
        from realitycheck.live import gaps

        gaps.note(call.session, _ledger_folders(call))
    return _apology(error, call)


def _apology(error: Exception, call: Call | None) -> str:
    import sqlite3
    import traceback

    from realitycheck.ledger.database import explain
    from realitycheck.ledger.redact import redact
    from realitycheck.live import log

    cause = explain(error) if isinstance(error, sqlite3.Error) else str(error)
    if not isinstance(error, Problem | sqlite3.OperationalError):
        details = "".join(traceback.format_exception(error))
        logged = call and log.write(_ledger_folders(call)[0], "traceback", details)
        cause = f"{type(error).__name__}: {one_line(redact(str(error)[:5000]), 300)}. Run realitycheck doctor"
        cause += f"; details are in {logged}." if logged else "."
    lost = "This stop is not judged" if call and call.moment == "stop" else "This event is not recorded"
    if call and _own_command(call):
        lost = "This command failed"
    return f"realitycheck: {lost}: {one_line(redact(cause), 600)}"
