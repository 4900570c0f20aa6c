"""Real temporary git repositories."""

import subprocess
from pathlib import Path

BROKEN_ADD = "def add(a, b):\n    return a - b\n"
FIXED_ADD = "def add(a, b):\n    return a + b\n"
ADD_TEST = """import unittest

from app import add


class AddTest(unittest.TestCase):
    def test_add(self):
        self.assertEqual(add(1, 2), 3)
"""


class Repo:
    def __init__(self, path, files=None):
        Path(path).mkdir(parents=True, exist_ok=True)
        self.path = Path(path).resolve()
        self.git("init", "-q")
        if files:
            for name, text in files.items():
                self.write(name, text)
            self.commit()

    @classmethod
    def with_broken_add(cls, path):
        return cls(path, {"app.py": BROKEN_ADD, "test_app.py": ADD_TEST, ".gitignore": "__pycache__/\n"})

    def git(self, *arguments):
        done = subprocess.run(["git", *arguments], cwd=self.path, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    def write(self, name, text):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file

    def commit(self, message="change"):
        self.git("add", "-A")
        self.git("commit", "-qm", message)
