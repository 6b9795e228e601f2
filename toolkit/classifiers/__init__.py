"""Weka's classifiers as scikit-learn estimators, and the decorator that adds one's own."""

from sentprune.classifiers.registry import classifier

__all__ = ["classifier"]
