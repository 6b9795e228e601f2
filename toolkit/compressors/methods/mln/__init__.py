"""Sentence compression with semantic role constraints in Markov Logic (Yoshikawa et al., 2012)."""
