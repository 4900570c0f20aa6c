"""Rebuild a session's file changes from its tool calls, with no repository at hand."""
