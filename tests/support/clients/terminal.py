"""Drive an interactive program under tmux."""

import os
import shlex
import subprocess
import tempfile
import time

from tests.support.clients.result import Result


class Terminal:
    def __init__(self, socket, env):
        self._command = ["tmux", "-u", "-f", os.devnull, "-S", socket]
        self._env = env

    def tmux(self, *arguments):
        command = [*self._command, *arguments]
        return subprocess.run(command, env=self._env, capture_output=True, encoding="utf-8").stdout

    def screen(self):
        return self.tmux("capture-pane", "-p", "-J", "-S", "-500").rstrip()

    def type(self, text):
        self.tmux("send-keys", "-l", "--", text)
        self.shows(text[-12:], time.monotonic() + 10)
        time.sleep(0.5)  # an Enter that comes at once is taken as part of a paste
        self.tmux("send-keys", "Enter")

    def shows(self, text, deadline):
        while text not in self.screen():
            if time.monotonic() > deadline:
                return False
            time.sleep(0.2)
        return True


def run(argv, cwd, env, keys, timeout):
    # The path of a socket is limited to about 100 bytes, which a test's own folder can exceed.
    with tempfile.TemporaryDirectory() as folder:
        terminal = Terminal(os.path.join(folder, "tmux"), env)
        terminal.tmux("new-session", "-d", "-x", "140", "-y", "70", "-c", cwd, shlex.join(argv))
        try:
            return _follow(terminal, keys, time.monotonic() + timeout)
        finally:
            terminal.tmux("kill-server")
            time.sleep(1)  # let the client run its SessionEnd hooks


def _follow(terminal, keys, deadline):
    result = Result()
    for step in keys:
        if "type" in step:
            terminal.type(step["type"])
        if "key" in step:
            terminal.tmux("send-keys", step["key"])
        if "wait" in step and not terminal.shows(step["wait"], deadline):
            result.timed_out = True
            break
        time.sleep(step.get("sleep", 0))
        if "snap" in step:
            result.screens[step["snap"]] = terminal.screen()
    result.stdout = terminal.screen()
    return result
