"""Experiments with classifiers and feature subsets, and their reports.

A `Design` (design.py) says what to run, an `Experiment` (experiment.py) runs it as tasks
(tasks.py), and `Predictions` (predictions.py) scores it. The other modules report.
"""
