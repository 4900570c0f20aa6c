"""The Python side of the Claude Code plugin. Its launcher, hooks/realitycheck, is the only caller."""
