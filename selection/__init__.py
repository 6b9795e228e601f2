"""Feature rankers and subset search."""
