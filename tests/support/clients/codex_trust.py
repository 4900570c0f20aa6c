"""Trust the configured Codex hooks, as a user does under /hooks. Run it where the client runs.

Codex keeps a hash of each trusted hook, so ask its own server for them and have it save them.
"""

import json
import os
import subprocess
import sys


def main(codex):
    pipe = subprocess.PIPE
    with subprocess.Popen([codex, "app-server"], stdin=pipe, stdout=pipe, encoding="utf-8") as server:

        def call(method, **params):
            print(
                json.dumps({"id": method, "method": method, "params": params}), file=server.stdin, flush=True
            )
            reply = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == method)
            return reply["result"] if "result" in reply else sys.exit(f"{method}: {reply}")

        call("initialize", clientInfo={"name": "tests", "version": "1"})
        [listing] = call("hooks/list", cwds=[os.getcwd()])["data"]
        if not listing["hooks"]:
            sys.exit(f"Codex found no hooks: {listing}")
        state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in listing["hooks"]}
        call("config/value/write", keyPath="hooks.state", value=state, mergeStrategy="upsert")


if __name__ == "__main__":
    main(sys.argv[1])
