"""Tokens to frequency signatures."""
