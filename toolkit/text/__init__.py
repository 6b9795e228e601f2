"""The surface of a sentence: protected spans, mending and word lists by language."""
