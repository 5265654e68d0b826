"""Tables and charts out: terminal, files and figures."""
