"""Experiments, the papers' tables, reports and peers."""
