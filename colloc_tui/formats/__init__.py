"""Files in: candidate tables, gold standards and corpora."""
