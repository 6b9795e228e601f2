"""Exact decoding on the tree: the best set of words that grammar, guards and a budget allow."""
