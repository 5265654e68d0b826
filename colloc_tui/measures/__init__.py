"""Frequency signatures to association scores."""
