"""Captures, transcript readers and reports."""
