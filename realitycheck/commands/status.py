"""``status``: what was asked, what is open, and what the judge has cost."""

import argparse
import os

from realitycheck.commands import options
from realitycheck.ledger.events import Json
from realitycheck.live import settings
from realitycheck.live.find import NoSession
from realitycheck.live.session import Session
from realitycheck.text import count, one_line

_SETTLED_SHOWN = 5
_NO_SESSION: Json = {
    "session": None,
    "outcome": None,
    "cause": "",
    "attempts": 0,
    "paused": False,
    "directives": [],
    "findings": [],
    "notes": [],
    "judge": {"calls": 0, "tokens": 0, "budget_tokens": None, "seconds": 0},
}


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_session(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    try:
        status = report(options.session_of(args))
    except NoSession as problem:
        options.print_json(_NO_SESSION) if args.json else print(f"realitycheck: {problem}")
        return 0
    options.print_json(status) if args.json else print(render(status))
    return 0


def report(session: Session) -> Json:
    evidence = session.evidence(os.environ)
    config = settings.in_force(session, evidence.events, os.environ)
    last = evidence.decisions[-1] if evidence.decisions else None
    exchanges = [e for d in evidence.decisions if "judgement" in d for e in d["judgement"]["exchanges"]]
    return {
        "session": session.id,
        "outcome": last["outcome"] if last else None,
        "cause": last["cause"] if last else "",
        "attempts": sum(decision["outcome"] == "blocked" for decision in evidence.turn_decisions),
        "paused": evidence.paused,
        "directives": [
            {"number": d.number, "text": d.text, "open": d.state == "open", "state": d.state}
            for d in evidence.directives.all
        ],
        "findings": [
            {"rule": finding["rule"], "message": finding["message"], "next_step": finding["next_step"]}
            for finding in (last["findings"] if last else [])
        ],
        "notes": last["notes"] if last else [],
        "judge": {
            "calls": len(exchanges),
            "tokens": evidence.tokens_spent,
            "budget_tokens": config["judge"]["session_budget_tokens"],
            "seconds": round(sum(exchange["seconds"] for exchange in exchanges), 1),
        },
    }


def render(status: Json) -> str:
    lines = [f"Session {one_line(status['session'])}" + (" (paused)" if status["paused"] else "")]
    if status["outcome"]:
        blocks = f", {count(status['attempts'], 'block')} for this prompt" if status["attempts"] else ""
        cause = f" ({one_line(status['cause'], 240).rstrip('.')})" if status["cause"] else ""
        lines.append(f"Last stop: {status['outcome']}{cause}{blocks}")
    lines += [f"  {finding['rule']}: {one_line(finding['message'], 400)}" for finding in status["findings"]]
    lines += [f"  {one_line(note, 400)}" for note in status["notes"]]

    directives = status["directives"]
    shown = [
        directive
        for directive in directives
        if directive["state"] in ("open", "parked") or directive["number"] > len(directives) - _SETTLED_SHOWN
    ]
    lines.append("Directives:" if shown else "No directives yet.")
    lines += [f"  {d['number']:>2}  {d['state']:<7}  {one_line(d['text'], 100)}" for d in shown]
    judge = status["judge"]
    lines.append(
        f"Judge: {count(judge['calls'], 'call')}, {judge['tokens']:,} of {judge['budget_tokens']:,} tokens, "
        f"{judge['seconds']} s"
    )
    return "\n".join(lines)
