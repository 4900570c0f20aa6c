"""What no hook delivers, gathered at Stop: some of the user's words, and background results."""

import os
import re
from collections.abc import Iterator, Sequence

from realitycheck.hosts import own_command
from realitycheck.hosts.claude.records import transcript_prompts
from realitycheck.hosts.payload import file_tail
from realitycheck.ledger.events import Event, Prompt, Stop
from realitycheck.ledger.redact import redact

_START_SLACK_SECONDS = 10  # the client stamps a prompt before our first hook runs
_LAG_SECONDS = 1  # the transcript can be a little behind at a stop
_COMPARED_CHARACTERS = 2_000


def missed_events(stop: Stop, transcript: str, history: Sequence[Event]) -> list[Event]:
    """Also notes in ``stop`` how far the transcript has been read."""
    read_to = next((e.get("read_to", 0) for e in reversed(history) if e["kind"] == "stop"), 0)
    # Opening a pipe would wait for ever.
    prompts, stop["read_to"] = (
        transcript_prompts(transcript, read_to) if os.path.isfile(transcript) else ([], read_to)
    )
    return [*_unknown_words(prompts, history), *_schedules(stop, history), *_background_ends(history)]


def _unknown_words(prompts: list[Prompt], history: Sequence[Event]) -> Iterator[Prompt]:
    if not prompts or not history:
        return
    # A forked or resumed transcript begins with requests from before we were watching, and one that was
    # replaced, or could not be read last time, with those of turns that are over.
    returned = max(e["at"] for e in (history[0], *(e for e in history if _is_return(e))))
    stopped = max((e["at"] for e in history if e["kind"] == "stop"), default=0.0)
    began = max(returned - _START_SLACK_SECONDS, stopped - _LAG_SECONDS)
    known = {_gist(e["text"]) for e in history if e["kind"] == "prompt" or e["kind"] == "scheduled"}
    ours = False
    for prompt in prompts:
        if prompt["origin"] != "command_body":
            ours = own_command(prompt["text"]) is not None
        gist = _gist(redact(prompt["text"]))
        if prompt["origin"] == "command_body":
            is_known = ours
        else:
            is_known = ours or any(gist in words or (len(words) > 20 and words in gist) for words in known)
        if gist and not is_known and prompt.get("at", began) >= began:
            known.add(gist)
            prompt.pop("turn", None)
            yield {**prompt, "late": True}


def _is_return(event: Event) -> bool:
    return event["kind"] == "start" and event["source"] in ("resume", "fork")


def _gist(text: str) -> str:
    untagged = re.sub(r"</?pasted_content[^>\n]{0,80}>|\[Image[^\]\n]{0,200}\]", " ", text)
    # A plugin's command is typed as /name, and stored as /plugin:name.
    return re.sub(r"^/[\w.-]{1,100}:", "/", " ".join(untagged.split()))[:_COMPARED_CHARACTERS]


def _schedules(stop: Stop, history: Sequence[Event]) -> Iterator[Event]:
    known = {event["text"] for event in history if event["kind"] == "scheduled"}
    for task in stop.get("running", []):
        if task["type"] == "scheduled" and redact(task["description"]) not in known:
            yield {"kind": "scheduled", "text": task["description"]}


def _background_ends(history: Sequence[Event]) -> Iterator[Event]:
    """An agent that read the result for itself gets no notification, but the output file has it."""
    ended = {event["background"] for event in history if event["kind"] == "background_end"}
    for event in history:
        if event["kind"] == "shell" and "output_file" in event and event.get("background", "") not in ended:
            output = file_tail(event["output_file"])
            if found := re.search(r"\[exited with code (\d{1,10})\]\s*\Z", output[-100:]):
                code = int(found[1])
                yield {
                    "kind": "background_end",
                    "background": event.get("background", ""),
                    "output": output,
                    "exit_code": code,
                    "is_error": code != 0,
                }
