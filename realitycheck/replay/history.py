"""What later stops are told about an earlier one.

The agent reacted to what really happened, not to what a replay decides. So where the two differ, the
history keeps to what really happened: a block that the agent never saw costs it no attempt, and offline
answers to one stop never change the brief of the next.
"""

from realitycheck.ledger.events import Decision, Judgement
from realitycheck.replay.options import Options


def after_recorded_stop(new: Decision, recorded: Decision, options: Options) -> Decision:
    agrees = (new["outcome"], new.get("warned")) == (recorded["outcome"], recorded.get("warned"))
    if agrees and not options.is_offline and ("judgement" in new or "judgement" not in recorded):
        return new
    kept: Decision = {**recorded, "progress": new["progress"]}
    if options.is_offline or options.judge == "live":
        # The recorded verdict still says which requests it closed, but must not answer for another judge.
        blank: Judgement = {"evidence": "", "exchanges": [], "files_read": {}}
        spent = new.get("judgement", blank)["exchanges"] if options.judge == "live" else []
        kept["judgement"] = {**recorded.get("judgement", blank), "evidence": "", "exchanges": spent}
    return kept


def after_ungated_stop(new: Decision, user_speaks_next: bool, options: Options) -> Decision:
    """The request stays open while the agent goes on by itself, and is parked once the user moves on."""
    if new["outcome"] in ("idle", "waiting") and "judgement" not in new:
        return new
    kept: Decision = {**new, "outcome": "unjudged" if user_speaks_next else "waiting", "findings": []}
    kept.pop("warned", None)
    if options.judge != "live":  # only a model's tokens count against the session's budget
        kept.pop("judgement", None)
    return kept
