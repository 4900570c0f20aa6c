"""Fingerprints a folder in this process, as the hooks of one session would."""

import os

from realitycheck.evidence.freshness import changed_after
from realitycheck.live.session import Session


class Watcher:
    def __init__(self, folder):
        self.session = Session.open("s", str(folder), os.environ)
        self.session.record({"kind": "prompt", "origin": "typed", "text": "work"})

    def after(self, command="./do.sh"):
        event = {"kind": "shell", "command": command, "output": "", "exit_code": 0, "is_error": False}
        self.session.record(event)
        assert "blind" not in event
        return event.get("changes", {})

    @property
    def evidence(self):
        return self.session.evidence(os.environ)

    @property
    def edits(self):
        evidence = self.evidence
        return {evidence.name(edit.file): evidence.texts(edit) for edit in evidence.edits(0)}

    @property
    def is_stale(self):
        evidence = self.evidence
        return bool(changed_after(evidence, evidence.runs.all[-1]))
