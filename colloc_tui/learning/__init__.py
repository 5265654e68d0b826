"""Learning from a gold standard which pairs are true."""
