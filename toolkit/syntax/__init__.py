"""Sentences as Universal Dependencies trees, their parsers and their removal candidates."""
