"""Who judges a replayed stop: the recorded replies, a folder of answers, a model, or nobody."""

import os
import posixpath
from collections.abc import Callable

from realitycheck.config.schema import Config
from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.timeline import absolute
from realitycheck.judge.backends import choose
from realitycheck.judge.consult import Judge, digest
from realitycheck.judge.model import Backend, JudgeError, Reply, Request
from realitycheck.ledger.events import Decision, Exchange
from realitycheck.replay.offline import reading_verdicts, writing_briefs
from realitycheck.replay.options import Options
from realitycheck.replay.recording import Recording

_ASK_AGAIN = "Use --judge live, or --briefs and --verdicts, to have it judged."
_NO_REPLIES = f"a transcript holds no judge's replies, so only the rules applied. {_ASK_AGAIN}"
_NO_DECISION = f"no decision is on record for this stop, so only the rules applied. {_ASK_AGAIN}"
_WAS_OFF = f"the judge was off when this was recorded, so only the rules applied. {_ASK_AGAIN}"
_SWITCHED_OFF = "the judge is off, so only the rules applied."
_OTHER_EVIDENCE = (
    "no reply is on record for this evidence: the judge was not asked then, or the config or the version "
    f"has changed what it would be shown. {_ASK_AGAIN}"
)


class Judges:
    def __init__(self, recording: Recording, options: Options, is_capture: bool) -> None:
        self._options, self._is_capture = options, is_capture
        self._answered = {
            exchange["id"]: exchange
            for event in recording.events
            if event["kind"] == "decision" and "judgement" in event
            for exchange in event["judgement"]["exchanges"]
            if "reply" in exchange
        }
        self._live = choose(options.own_config["judge"], os.environ, "") if options.judge == "live" else None

    def for_stop(self, evidence: Evidence, config: Config, recorded: Decision | None) -> Judge:
        judge = self._answering(evidence, config, recorded)._replace(rebuilt=not self._is_capture)
        if self._options.briefs:
            name = judge.name if judge.backend else "offline"
            judge = judge._replace(name=name, backend=writing_briefs(self._options.briefs, judge.backend))
        return judge

    def _answering(self, evidence: Evidence, config: Config, recorded: Decision | None) -> Judge:
        as_read = _files_read(evidence, recorded)

        def on_record(path: str) -> str | None:
            versions = evidence.timeline.versions.get(absolute(evidence.root, path))
            return (evidence.contents.get(versions[-1].new or "") if versions else None) or as_read(path)

        if self._options.verdicts:
            return Judge("offline", reading_verdicts(self._options.verdicts), read_file=on_record)
        if self._live:
            return Judge(self._live.name, self._live.backend, self._live.why_off, on_record)
        if self._options.judge == "off" or config["judge"]["backend"] == "off":
            return Judge(why_off=_SWITCHED_OFF)
        if recorded is None:
            return Judge(why_off=_NO_DECISION if self._is_capture else _NO_REPLIES)
        if recorded["judge"] == "off":
            says_why = recorded["outcome"] in ("unjudged", "blocked") and recorded["cause"]
            return Judge(why_off=says_why or _WAS_OFF)
        return Judge(recorded["judge"], self._recorded_replies(recorded), read_file=as_read)

    def _recorded_replies(self, recorded: Decision) -> Backend:
        """The stop's own exchanges come first: a request that failed here may have been answered later."""
        own: list[Exchange] = recorded["judgement"]["exchanges"] if "judgement" in recorded else []

        def ask(request: Request, seconds: float) -> Reply:
            wanted = digest(request.prompt)
            exchange = next((e for e in own if e["id"] == wanted), self._answered.get(wanted))
            if exchange is None:
                raise JudgeError(_OTHER_EVIDENCE)
            tokens = exchange["input_tokens"], exchange["output_tokens"]
            if "reply" not in exchange:
                raise JudgeError(exchange.get("error", _OTHER_EVIDENCE), *tokens)
            return Reply(exchange["reply"], *tokens, exchange.get("model", ""))

        return ask


def _files_read(evidence: Evidence, recorded: Decision | None) -> Callable[[str], str | None]:
    def located(path: str) -> str:
        return absolute(evidence.root, posixpath.normpath(path.replace("\\", "/")))

    read = recorded["judgement"]["files_read"] if recorded and "judgement" in recorded else {}
    texts = {located(path): text for path, text in read.items()}
    return lambda path: texts.get(located(path))
