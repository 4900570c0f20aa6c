"""Pure derivations from events: what was asked, what changed and which checks hold."""
