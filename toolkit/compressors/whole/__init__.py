"""Compression that weighs a text's sentences against each other: for a total, or for a query.

versions.py lists the ways to shorten one sentence, and shares room among many. need.py decides
what stays without a query, and relevance.py with one, from the scores of query.py. total.py holds
either to the final text.
"""
