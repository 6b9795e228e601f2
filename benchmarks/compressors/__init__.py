"""Comparing compressors with references, baselines and each other."""
