"""Measures a judge against sessions whose outcome is known."""
