"""Candidate tables, gold standards and word lists."""
