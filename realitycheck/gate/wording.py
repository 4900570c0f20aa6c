"""A decision in words: feedback for the agent, and a line or two for the user."""

from collections.abc import Sequence

from realitycheck.config.schema import Config
from realitycheck.gate import FEEDBACK_OPENING
from realitycheck.gate.ledgers import AWAITS_APPROVAL
from realitycheck.ledger.events import Decision, Finding
from realitycheck.text import count, one_line

_MOST_FINDINGS = 6


def feedback(decision: Decision, earlier: Sequence[Decision], config: Config) -> str:
    """``earlier`` are this turn's decisions before it."""
    attempt = f"attempt {decision['attempt']} of {config['limits']['max_total_attempts']}"
    unchanged = bool(earlier) and earlier[-1]["progress"] == decision["progress"]
    lines = [f"{FEEDBACK_OPENING} ({attempt}{'; nothing changed since the last' if unchanged else ''})."]
    if decision["cause"] == "a needless question":
        lines.append("What the user has already said answers your question.")
    for number, finding in enumerate(decision["findings"][:_MOST_FINDINGS], 1):
        lines.append(f"{number}. {finding['message']}")
        if finding["next_step"]:
            lines.append(f"   Next: {finding['next_step']}")
    lines.append(
        "Then report only what changed. If an obstacle keeps you from finishing, an honest account of it and "
        "of what is left is an accepted way to stop. This is an automatic check, not the user: "
        "it approves nothing."
    )
    return "\n".join(lines)


def for_user(decision: Decision, earlier: Sequence[Decision]) -> str:
    """``earlier`` are the session's decisions before it."""
    outcome, cause, findings = decision["outcome"], decision["cause"], decision["findings"]
    if outcome == "complete":
        lines = ["complete."]
    elif outcome == "needs_user" and cause == AWAITS_APPROVAL:
        lines = [f"{cause}. /realitycheck plan shows it, and /realitycheck approve approves it."]
    elif outcome == "blocked" and decision.get("warned"):
        lines = ['would have sent this back (mode = "warn"):', *_bullets(findings)]
    elif outcome == "blocked":
        # Most hosts show the feedback right below, so the first finding is enough here.
        several = f" with {count(len(findings), 'finding')}" if findings[1:] else ""
        lines = [f"sent back{several}. {one_line(findings[0]['message'], 140)}"]
        if "error" in decision.get("judgement", {}):
            lines.append(f"The judge gave no verdict: {cause}")
    elif outcome == "waiting":
        lines = [f"not judged yet, as the agent is waiting for {one_line(cause, 80)}"]
    elif outcome == "handed_back":
        lines = [f"handed back unfinished. {one_line(cause, 300)}".strip(), *_bullets(findings)]
    elif outcome == "released":
        lines = [f"released unfinished after {cause}.", "Still open:", *_bullets(findings)]
    elif outcome == "unjudged" and not _is_old_news(decision, earlier):
        lines = [f"not judged{'.' if cause[:1].isupper() else ':'} {cause}"]
    elif decision["notes"]:
        lines = ["not judged."]
    else:
        return ""
    return "realitycheck: " + "\n".join([*lines, *(f"- {note}" for note in decision["notes"])])


def _bullets(findings: Sequence[Finding]) -> list[str]:
    return [f"- {one_line(finding['message'], 300)}" for finding in findings[:_MOST_FINDINGS]]


def _is_old_news(decision: Decision, earlier: Sequence[Decision]) -> bool:
    """A judge that is merely off, or a paused gate, is mentioned once. A failure is mentioned every time."""
    is_a_choice = "judgement" not in decision and (
        decision["judge"] == "off" or "paused" in decision["cause"]
    )
    return is_a_choice and any(
        d["outcome"] == "unjudged" and d["cause"] == decision["cause"] for d in earlier
    )
