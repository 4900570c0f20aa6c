// Written by scripts/generate.py from realitycheck/data/commands.
export const NAMES = /^(realitycheck:)?(evidence|assume|realitycheck)$/
export const COMMANDS = [
  {
    "name": "evidence",
    "description": "Which checks ran, and which edits came after them"
  },
  {
    "name": "assume",
    "description": "Record an assumption, and confirm or refute it with evidence",
    "argumentHint": "[add <claim> | <reference>] [confirm|refute <id> | <evidence>] [reopen|show <id>] [list] [reset] [help]"
  },
  {
    "name": "realitycheck",
    "description": "Show the gate's status, pause or resume it, drop a directive or approve a plan",
    "argumentHint": "[status | pause | resume | drop N | plan | approve | abandon | adopt]"
  }
]
