"""Tables, corpora and the labels derived from compressions."""
