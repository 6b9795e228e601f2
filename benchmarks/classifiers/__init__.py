"""Cross-validating classifiers and feature subsets: the subtree paper's Tables 2-5, and Weka."""
