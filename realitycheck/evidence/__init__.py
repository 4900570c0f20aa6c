"""Pure derivations from events: what was asked, what changed and which checks hold."""

# Every stop imports this package, so it does without dataclasses, which are slow to import.
