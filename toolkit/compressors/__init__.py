"""Compression methods, and the runs, budgets and guards that they share."""
