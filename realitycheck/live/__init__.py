"""A running session: recording its events and answering its hooks."""
