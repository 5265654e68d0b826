"""Evaluate association measures for collocations on your own data."""
