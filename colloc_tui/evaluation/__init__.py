"""Scores and labels to rankings, curves and tests."""
