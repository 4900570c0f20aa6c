import json

from realitycheck.replay.readers import read_recording
from tests.support.transcripts import only


def rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_every_session_is_read_and_every_labelled_stop_is_found(shared):
    corpus = shared / "corpus"
    stops = {}
    for row in rows(corpus / "index.jsonl"):
        recording = read_recording(corpus / row["file"])
        assert recording.format == row["format"]
        stops |= {(row["file"], stop["line"]): stop["message"] for stop in only(recording, "stop")}
        for event in recording.events:
            for change in event.get("changes", {}).values():
                assert "opaque" in change or all(
                    side in recording.contents for side in change.values() if side
                )
    for label in rows(corpus / "stops.jsonl"):
        assert stops[label["session"], label["at"]].endswith(label["final_message"].strip()[-100:])


def test_an_interactive_session_has_the_stops_that_its_hooks_saw(shared):
    folder = shared / "host" / "transcripts"
    live = [row for row in rows(folder / "interactive.hooks.jsonl") if row["hook_event_name"] == "Stop"]
    recording = read_recording(folder / "interactive.jsonl")
    live = [row for row in live if row["session_id"] == recording.session_id]
    read = only(recording, "stop")
    assert [(stop["message"], stop.get("continued", False)) for stop in read] == [
        (row["last_assistant_message"], row["stop_hook_active"]) for row in live
    ]
