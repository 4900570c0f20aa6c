"""A small plan, and an agent that has had it approved."""

import json

from tests.support.agent import Agent

AGENT_SHELL = {"CLAUDECODE": "1"}


def task(id, *owns, depends=(), verify=None):
    """By default it owns ID.txt, and is right when that file says "good"."""
    owns = list(owns) or [f"{id}.txt"]
    verify = verify or f"grep -q good {id}.txt"
    return {"id": id, "title": f"Write {id}", "owns": owns, "depends": list(depends), "verify": verify}


def plan(*tasks):
    return {"goal": "Write the files", "tasks": list(tasks)}


class Planner(Agent):
    def do(self, *arguments, exit_code=0, **options):
        done = self.cli(*arguments, "--session", self.session, **options)
        assert done.returncode == exit_code, done.stdout + done.stderr
        return done.stderr if exit_code else done.stdout

    def slash(self, text):
        reply = self.hook("UserPromptSubmit", prompt=text)
        assert reply["decision"] == "block", reply
        return reply["reason"]

    def propose(self, *tasks, **options):
        return self.do("plan", "propose", "-", stdin=json.dumps(plan(*tasks)), **options)

    def begin(self, *tasks):
        self.prompt("Write the files")
        self.propose(*tasks)
        self.slash("/realitycheck approve")
        return self

    def work(self, id, text="good"):
        self.do("task", "start", id)
        self.write(f"{id}.txt", text)
        self.do("task", "done", id)

    def finish(self, id):
        self.work(id)
        self.run(f"grep -q good {id}.txt")

    def denial(self, tool, **arguments):
        """Why the call would be denied; "" if it would not."""
        fields = {name: arguments.pop(name) for name in ("agent_id", "agent_type") if name in arguments}
        return told(self.tool(tool, arguments, "PreToolUse", **fields), "permissionDecisionReason")

    @property
    def states(self):
        return {t["id"]: "STALE" if t["stale"] else t["state"] for t in self.json("plan", "show")["tasks"]}


def told(reply, field="additionalContext"):
    return reply.get("hookSpecificOutput", {}).get(field, "")
