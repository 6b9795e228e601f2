"""Shorten sentences by deleting words."""
