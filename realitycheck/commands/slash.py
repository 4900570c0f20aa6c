"""The slash commands, answered with no model turn. Only the user's own typing arrives here."""

from realitycheck.commands import assume, drop, evidence, pause, plan, resume, status
from realitycheck.errors import Problem
from realitycheck.live import caller
from realitycheck.live.session import Session

_HELP = """/realitycheck            what was asked, what is open and what the judge has cost
/realitycheck pause      stop judging this session
/realitycheck resume     judge it again
/realitycheck drop N     withdraw directive N
/realitycheck plan       the task plan, with each task's state
/realitycheck approve    approve the proposed plan
/realitycheck abandon    give the plan up
/realitycheck adopt      take over the plan that another session left unfinished
/assume help             record assumptions and their evidence
/evidence                which checks ran, and which edits came after them"""


def answer(session: Session, name: str, arguments: str) -> str:
    try:
        with caller.saving():  # any other error would let the command through to the model
            if name == "evidence":
                return evidence.render(evidence.report(session))
            if name == "assume":
                return assume.answer(session, arguments)
            return _control(session, arguments.split())
    except Problem as problem:
        return f"realitycheck: {problem}"


def _control(session: Session, words: list[str]) -> str:
    match [word.lower() for word in words]:
        case [] | ["status"]:
            return status.render(status.report(session))
        case ["pause"]:
            return pause.pause(session)
        case ["resume"]:
            return resume.resume(session)
        case ["drop", number] if number.isdecimal() and len(number) < 10:
            return drop.drop(session, int(number))
        case ["plan"] | ["plan", "show"]:
            return plan.show(session)
        case ["approve"] | ["plan", "approve"]:
            return plan.approve(session)
        case ["abandon"] | ["plan", "abandon"]:
            return plan.abandon(session)
        case ["adopt"] | ["plan", "adopt"]:
            return plan.adopt(session, None, by_user=True)
    return _HELP
