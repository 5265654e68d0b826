"""Corpus files, read as shards of coded tokens."""
