// Written by scripts/generate.py from realitycheck/data/commands.
export const COMMANDS = [
  {
    "name": "evidence",
    "description": "Which checks ran, and which edits came after them"
  },
  {
    "name": "realitycheck",
    "description": "Show the gate's status, pause or resume it, drop a directive or approve a plan",
    "argumentHint": "[status | pause | resume | drop N | plan | approve | abandon]"
  }
]
